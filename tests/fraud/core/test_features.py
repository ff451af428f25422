import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fraud.core.arrays import DAY, HOUR, MINUTE
from fraud.core.features import TERMS
from tests.fraud.core.histories import COMPLAINT, NOON, chances, measured, regulars

maybe = lambda values: st.none() | values  # noqa: E731
moments = st.integers(0, 40).map(lambda step: NOON + step * 5 * HOUR)
reviews = st.fixed_dictionaries(
    {
        "at": moments,
        **{key: maybe(st.integers(1, 4)) for key in ("reviewer", "product", "network", "device", "address", "seller")},
        **{time: maybe(moments) for time in ("opened_at", "ordered_at", "refunded_at", "confirmed_at")},
        **{flag: maybe(st.integers(0, 1)) for flag in ("paid", "label")},
        "stars": maybe(st.integers(1, 5)),
        "renamed_at": st.lists(moments, max_size=3),
        "text": st.sampled_from([None, "", "Good!", COMPLAINT, "用了三天就坏了，客服也不回消息，非常失望，不会再买了"]),
    }
)


@given(st.lists(reviews, min_size=2, max_size=25), st.data())
def test_at_posting_nothing_depends_on_a_later_review(rows, data):
    rows = sorted(rows, key=lambda row: row["at"])
    cut = data.draw(st.integers(1, len(rows) - 1))
    alone, followed = measured(rows[:cut], at_posting=True), measured(rows, at_posting=True)
    for name, values in alone.items():
        np.testing.assert_array_equal(values, followed[name][:cut], err_msg=name)


@given(st.lists(reviews, min_size=1, max_size=25))
def test_every_known_value_can_be_put_into_words(rows):
    measurements = measured(rows)
    for name, term in TERMS.items():
        for value in measurements[name][~np.isnan(measurements[name])].tolist():
            assert "nan" not in term.says(value).split()


@given(st.lists(reviews, min_size=1, max_size=25))
def test_counts_match_a_recount(rows):
    found = measured(rows)
    for n, row in enumerate(rows):
        if row["reviewer"]:
            own = [other for other in rows if other["reviewer"] == row["reviewer"]]
            assert found["other_reviews"][n] == len(own) - 1
            assert found["same_day"][n] == sum(abs(other["at"] - row["at"]) < DAY for other in own) - 1
        if row["device"]:
            sharing = {other["reviewer"] for other in rows if other["device"] == row["device"]}
            assert found["device_accounts"][n] == len(sharing - {row["reviewer"], None})


def test_a_missing_column_is_not_evidence():
    found = measured([{"reviewer": "a", "product": "kettle", "stars": 5, "at": NOON}])
    for name in ("paid", "account_days", "email_confirmed", "renames", "network_accounts", "words", "praise_refunded"):
        assert np.isnan(found[name]).all(), name


def test_a_date_with_no_time_is_not_midnight():
    day = 20_000 * DAY
    found = measured([{"at": day, "opened_at": day + 9 * HOUR, "ordered_at": day}])
    assert np.isnan(found["hour"][0])
    assert found["account_days"][0] == found["days_since_order"][0] == 0.5


def test_at_posting_a_later_refund_or_change_of_name_is_unseen():
    row = {"at": NOON, "stars": 5, "ordered_at": NOON - DAY, "refunded_at": NOON + DAY, "renamed_at": [NOON + DAY]}
    then, now = measured([row], at_posting=True), measured([row])
    assert (then["praise_refunded"][0], then["renames"][0]) == (0, 0)
    assert (now["praise_refunded"][0], now["renames"][0]) == (1, 1)


@pytest.mark.parametrize("others", [0, 3, 30])
@pytest.mark.parametrize("text", ["", "Awful!", COMPLAINT])
@pytest.mark.parametrize("minutes", [3, 300])
def test_a_first_time_buyer_who_leaves_one_star_on_their_first_day_is_published(others, text, minutes):
    opened = NOON - minutes * MINUTE
    angry = {"reviewer": "angry", "product": "kettle", "stars": 1, "at": NOON, "text": text, "paid": 1}
    angry |= {"opened_at": opened, "ordered_at": opened + MINUTE, "confirmed_at": np.inf, "renamed_at": []}
    assert chances([angry, *regulars(others)])[0] < 0.5


def test_two_people_who_write_the_same_short_praise_are_not_copying():
    rows = [{"reviewer": name, "text": "Great product, fast delivery"} for name in "ab"]
    assert np.isnan(measured(rows)["copies_earlier"]).all()


def test_the_later_of_two_near_copies_is_the_copy():
    reworded = COMPLAINT.replace("second", "third").replace("cracked", "cracks")
    found = measured(
        [{"reviewer": "b", "at": NOON + 1, "text": reworded}, {"reviewer": "a", "at": NOON, "text": COMPLAINT}]
    )
    assert (found["copies_earlier"].tolist(), found["copied_later"].tolist()) == ([1, 0], [0, 1])
