import json
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.naive_bayes import CategoricalNB

from fraud.core.features import TERMS
from fraud.core.fitting import fit
from fraud.core.naive_bayes import Labelled, Model, Table
from fraud.core.shipping import dump_model, load_model, shipped_model
from fraud.core.verdicts import Scores
from tests.fraud.core.histories import COMPLAINT, NOON, measured, regulars


def uniform(name, values, given=()):
    shape = (2, *[2] * len(given), values)
    edges = [np.array([1.0])] * len(given) + [np.arange(1.0, values)]
    return Table((*given, name), edges, np.full(shape, 1 / values), np.zeros(shape))


def labelled(fake, **measurements):
    columns = {name: np.array(values, dtype=float) for name, values in measurements.items()}
    return Labelled(columns, np.array(fake), np.ones(len(fake)), np.arange(len(fake)))


def test_matches_an_m_estimate_worked_by_hand():
    # Of 4 fakes, 3 were unpaid; of 6 genuine reviews, 1 was. With m = 2, p = 0.6 for fakes and 0.1 for genuine:
    # P(unpaid | fake) = (3 + 1.2) / 6 = 0.7, and P(unpaid | genuine) = (1 + 0.2) / 8 = 0.15.
    # With a base rate of 0.4: 0.28 / (0.28 + 0.09).
    table = Table(("paid",), [np.array([1.0])], np.array([[0.1, 0.9], [0.6, 0.4]]), np.zeros((2, 2)))
    labels = labelled([1] * 4 + [0] * 6, paid=[0, 0, 0, 1, 0, 1, 1, 1, 1, 1])
    model = Model(math.log(0.4 / 0.6), 2, {"paid": table}).counted(labels)
    assert expit(model.log_odds({"paid": np.array([0.0])})) == pytest.approx([0.28 / 0.37])


@given(st.integers(0, 10_000), st.integers(2, 6), st.floats(0.1, 50))
def test_matches_scikit_learn(seed, k, m):
    rng = np.random.default_rng(seed)
    x, fake = rng.integers(k, size=(60, 3)), np.r_[0, 1, rng.integers(2, size=58)]
    labels = labelled(fake, a=x[:, 0], b=x[:, 1], c=x[:, 2])
    model = Model(math.log(fake.mean() / (1 - fake.mean())), m, {name: uniform(name, k) for name in "abc"})
    oracle = CategoricalNB(alpha=m / k, min_categories=k).fit(x, fake).predict_proba(x)[:, 1]
    assert expit(model.counted(labels).log_odds(labels.measurements)) == pytest.approx(oracle)


def test_a_table_given_another_measurement_does_not_count_that_one_again():
    # "a" gives the label away, but once it is known "b" is spread evenly in both classes.
    labels = labelled([1, 1, 1, 1, 0, 0, 0, 0], a=[1, 1, 1, 1, 0, 0, 0, 0], b=[0, 1] * 4)
    model = Model(0, 1, {"b": uniform("b", 2, given=("a",))}).counted(labels)
    assert model.log_odds(labels.measurements) == pytest.approx([0] * 8)


def test_unknown_values_leave_the_base_rate():
    model = shipped_model()
    assert model.log_odds({"stars": np.array([np.nan])}) == [model.base]


def test_fitted_weights_stop_repeated_evidence_from_counting_twice():
    rng = np.random.default_rng(0)
    sign = rng.integers(2, size=20_000)
    fake = (rng.random(20_000) < np.where(sign, 0.6, 0.1)).astype(int)
    labels = labelled(fake, paid=sign, email_confirmed=sign)
    model = fit(Model(0, 2, {name: uniform(name, 2) for name in labels.measurements}), labels)
    chance = expit(model.log_odds(labels.measurements))
    assert (chance[sign == 0].mean(), chance[sign == 1].mean()) == pytest.approx((0.1, 0.6), abs=0.02)


def test_bin_edges_are_learned_from_labels():
    words = np.tile(np.arange(20.0), 100)
    model = fit(Model(0, 2, {"words": uniform("words", 1)}), labelled((words >= 14).astype(int), words=words))
    assert model.tables["words"].edges[0].tolist() == [14]


def test_an_explanation_adds_up_to_its_score():
    rows = [*regulars(), {"reviewer": "new", "product": "kettle", "stars": 1, "at": NOON, "paid": 0, "text": COMPLAINT}]
    scores = Scores(shipped_model(), measured(rows))
    for row in range(len(rows)):
        evidence = scores.evidence(row)
        by_term = sum(term["contribution"] for feature in evidence for term in feature["terms"])
        assert sum(feature["contribution"] for feature in evidence) == pytest.approx(by_term)
        assert expit(scores.model.base + by_term) == pytest.approx(scores.probability[row])


def test_the_shipped_table_is_in_step_with_the_declared_terms():
    tables = shipped_model().tables
    assert {name: table.axes for name, table in tables.items()} == {n: (*t.given, n) for n, t in TERMS.items()}
    for name, table in tables.items():
        assert table.p.sum(axis=-1) == pytest.approx(1, abs=1e-3), name
        if judgement := TERMS[name].judgement:
            assert table.p * 100 == pytest.approx(np.array([judgement.genuine, judgement.fake])), name


def test_a_model_survives_being_saved():
    model, measurements = shipped_model().counted(labelled([1, 0], paid=[1, 0])), measured(regulars())
    restored = load_model(json.loads(json.dumps(dump_model(model))))
    assert (restored.log_odds(measurements) == model.log_odds(measurements)).all()
