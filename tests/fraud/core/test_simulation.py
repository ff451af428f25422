import re
from dataclasses import fields
from io import StringIO
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from django.core.management import CommandError, call_command
from sklearn.feature_extraction.text import CountVectorizer

from fraud.core.arrays import DAY
from fraud.core.features import measure
from fraud.core.simulation import CAMPAIGNS, simulate
from fraud.core.view import View
from fraud.files.reviews import read_reviews


@pytest.fixture(scope="module")
def traffic():
    return simulate(1, reviews=2000, campaigns=dict.fromkeys(CAMPAIGNS, 1))


def table(traffic):
    columns = {field.name: getattr(traffic.history, field.name) for field in fields(traffic.history)}
    return pd.DataFrame(columns | {"kind": traffic.kind, "campaign": traffic.campaign})


def closest_likeness(texts):
    pairs = CountVectorizer(analyzer=lambda text: set(pairwise(re.findall(r"\w+", text.lower())))).fit_transform(texts)
    shared = (pairs @ pairs.T).toarray()
    sizes = shared.diagonal()
    return (shared / (sizes[:, None] + sizes - shared) - np.eye(len(texts))).max(axis=1)


def test_the_seed_decides_the_whole_shop():
    first, again, other = (table(simulate(seed, reviews=200)) for seed in (5, 5, 6))
    assert first.equals(again)
    assert not first.equals(other)


def test_every_kind_of_campaign_and_customer_appears(traffic):
    customers = "one_timer angry regular non_buyer basket household office bad_batch mailing".split()
    assert set(traffic.kind[traffic.fake]) == set(CAMPAIGNS)
    assert set(traffic.kind[traffic.honest]) == set(customers)
    assert set(traffic.kind[~traffic.fake & ~traffic.honest]) == {"camouflage"}
    assert traffic.honest.sum() == 2000


def test_the_quiet_campaign_runs_only_when_asked_for():
    assert set(CAMPAIGNS) - set(simulate(0, reviews=50).kind) == {"quiet"}


def test_an_unknown_kind_of_campaign_is_refused():
    with pytest.raises(ValueError, match="No such kind of campaign: brust"):
        simulate(0, campaigns={"brust": 1})


@pytest.mark.parametrize("days", [7, 365])
def test_events_happen_in_an_order_that_a_shop_allows(days):
    rows = table(simulate(2, days=days, reviews=600))
    assert np.ptp(rows["at"]) < days * DAY
    assert not rows.duplicated(["reviewer", "product"]).any()
    for earlier, later in pairwise(["opened_at", "ordered_at", "at"]):
        assert not (rows[earlier] > rows[later]).any()
    assert not (rows.refunded_at < rows.ordered_at).any()
    assert rows.refunded_at[rows.paid == 0].isna().all()
    assert rows.label.isna().all()


def test_honest_customers_mostly_write_once_and_their_ratings_are_j_shaped(traffic):
    rows = table(traffic)[traffic.honest]
    stars = rows.stars.value_counts()
    assert (rows.reviewer.value_counts() == 1).mean() > 0.8
    assert stars[5] > stars[4] > stars[1] > stars[2]


def test_honest_texts_are_rarely_alike_and_reworded_ones_are(traffic):
    rows = table(traffic)[[len(text.split()) >= 12 for text in traffic.history.text]]
    assert (closest_likeness(rows.text[rows.campaign < 0]) >= 0.4).mean() < 0.01
    assert np.median(closest_likeness(rows.text[rows.kind == "reworded"])) > 0.4
    assert not rows.text.str.contains(r"[<>{}|]").any()


def test_the_written_file_audits_to_the_same_measurements(tmp_path):
    path, said = tmp_path / "shop.csv", StringIO()
    call_command("simulate", out=path, seed=3, reviews=300, stdout=said, stderr=StringIO())
    traffic = simulate(3, reviews=300)
    read = measure(View.whole(read_reviews(path, labels=False).history))
    np.testing.assert_equal(read, measure(View.whole(traffic.history)))
    written = pd.read_csv(path)
    assert list(written.kind) == list(traffic.kind)
    assert list(written.label == "fake") == list(traffic.fake)
    assert "simulated reviews" in said.getvalue()


@pytest.mark.parametrize(
    ("out", "reviews", "complaint"), [("missing/shop.csv", 10, "cannot be written"), ("shop.csv", 0, "--reviews must")]
)
def test_the_command_refuses_what_it_cannot_do(tmp_path, out, reviews, complaint):
    with pytest.raises(CommandError, match=complaint):
        call_command("simulate", out=tmp_path / out, reviews=reviews)
