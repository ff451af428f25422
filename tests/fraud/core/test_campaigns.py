"""The shipped model against simulated shops."""

import pandas as pd
import pytest

from fraud.core.simulation import USUAL_KINDS, simulate
from tests.benchmarks.campaigns import before_and_after, outcomes


@pytest.fixture(scope="module")
def shops():
    return pd.concat(outcomes(simulate(seed)) for seed in range(4))


def test_nine_tenths_of_each_kind_of_campaign_is_held(shops):
    held = shops[shops.fake].groupby("kind").held.mean()
    assert set(held.index) == set(USUAL_KINDS)
    assert held.min() >= 0.9, held


def test_honest_customers_are_spared(shops):
    honest = shops[shops.honest]
    assert honest.held.mean() <= 0.02
    assert honest.held[honest.stars <= 2].mean() <= 0.04
    assert honest.held[honest.kind == "mailing"].mean() <= 0.05


def test_fallible_moderators_teach_a_kind_of_campaign_that_was_first_missed():
    before, after = before_and_after(seed=0, reviews=12_000)
    assert before["quiet fakes held"] < 0.1
    assert after["quiet fakes held"] > 0.9
    assert after["mistakes"] < before["mistakes"]
    assert after["usual fakes held"] >= 0.9
    assert after["honest held"] <= 0.02
