import random

from hypothesis import given, settings
from hypothesis import strategies as st

from fraud.core.arrays import DAY, HOUR, MINUTE
from fraud.core.groups import find_groups
from tests.fraud.core.histories import NOON, history_of


def review(reviewer, product, at, stars=5, **rest):
    return {"reviewer": reviewer, "product": product, "at": at, "stars": stars, "paid": 1, "text": "Fine"} | rest


def shop():
    """A year of 400 customers who each review three of 60 products."""
    rng = random.Random(0)
    return [
        review(f"customer {n}", f"product {product}", NOON - rng.randrange(365 * DAY), rng.choice([5, 5, 5, 4, 3, 1]))
        for n in range(400)
        for product in rng.sample(range(60), 3)
    ]


def groups_with(planted):
    rows = planted + shop()
    history = history_of(rows)
    return [(g.kind, {rows[n]["reviewer"] for n in history.source[g.rows]}, g.evidence) for g in find_groups(history)]


def jobs(accounts, products, apart, **marks):
    return [
        review(f"hand {n}", f"product {job}", NOON - job * apart + n * HOUR, **marks)
        for n in range(accounts)
        for job in range(products)
    ]


def test_an_ordinary_shop_has_no_groups():
    assert groups_with([]) == []


def test_accounts_in_lockstep_are_one_ring():
    [(kind, members, evidence)] = groups_with(jobs(8, 3, apart=DAY))
    assert (kind, members) == ("ring", {f"hand {n}" for n in range(8)})
    assert evidence[0].startswith("8 accounts left 24 like ratings on 3 products")


def test_a_small_crew_is_not_lost_beside_a_large_one_on_the_same_products():
    large = [review(f"fan {n}", f"product {job}", NOON + 14 * DAY + n * MINUTE) for n in range(100) for job in (0, 1)]
    members = set().union(*(found for kind, found, _ in groups_with(jobs(8, 2, apart=DAY) + large) if kind == "ring"))
    assert members >= {f"hand {n}" for n in range(8)}


def test_a_ring_is_found_in_a_shop_so_quiet_that_it_is_most_of_the_traffic():
    [group] = find_groups(history_of(jobs(8, 5, apart=MINUTE) + shop()[:60]))
    assert group.evidence[0].startswith("8 accounts left 40 like ratings on 5 products")


def test_a_small_ring_is_found_when_its_jobs_are_months_apart():
    [(_, members, _)] = groups_with(jobs(4, 4, apart=70 * DAY))
    assert members == {f"hand {n}" for n in range(4)}


def test_accounts_on_one_device_are_a_ring_with_a_single_target():
    [(_, members, evidence)] = groups_with(jobs(6, 1, apart=0, device="laptop"))
    assert len(members) == 6
    assert "6 of them share a device" in evidence


def test_a_household_is_not_a_ring():
    assert groups_with(jobs(4, 3, apart=2 * DAY, device="laptop", address="home", network="home")) == []


def test_a_carriers_shared_address_is_not_a_ring():
    phones = [review(f"phone {n}", f"product {n % 30}", NOON - n * HOUR, network="carrier") for n in range(180)]
    assert groups_with(phones) == []


def test_the_wave_after_a_mailing_is_not_a_burst():
    wave = [
        review(f"asked {n}", "product 1", NOON + n * MINUTE, [5, 5, 4, 5, 2][n % 5], text=["", "Good"][n % 2])
        for n in range(80)
    ]
    assert groups_with(wave) == []


def test_thirteen_blank_one_star_ratings_are_one_burst():
    attack = [review(f"new {n}", "product 1", NOON + n * MINUTE, 1, paid=0, text="", opened_at=NOON) for n in range(13)]
    [(kind, members, evidence)] = groups_with(attack)
    assert (kind, len(members)) == ("burst", 13)
    assert "13 have no text" in evidence


def maybe(values):
    return st.none() | values


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(
        st.fixed_dictionaries(
            {key: maybe(st.integers(0, 6)) for key in ("reviewer", "product", "device", "network", "address")}
            | {"stars": maybe(st.sampled_from([1, 5])), "at": maybe(st.integers(NOON, NOON + 9 * DAY))}
        ),
        max_size=60,
    )
)
def test_no_review_is_in_two_groups_of_a_kind_whatever_is_unknown(rows):
    members = [(group.kind, row) for group in find_groups(history_of(rows)) for row in group.rows]
    assert len(members) == len(set(members))
