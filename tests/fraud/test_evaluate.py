import io
import re
from dataclasses import astuple, replace

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from fraud.core.evaluation import evaluate, split_of
from fraud.core.evaluation.metrics import Entry, judge
from fraud.core.evaluation.trial import Trial
from fraud.core.history import History
from fraud.reports.charts import BOTTOM, LEFT, RIGHT, TOP, Axis, Line, line_chart

MODELS = [
    "Shipped model",
    "Weighted Naive Bayes",
    "Textbook Naive Bayes",
    "KNN",
    "Decision tree",
    "Boosted trees",
    "Self-training",
    "Few labels alone",
    "Few-reviews rule",
]


def shop(size=900, *, buying_tells=True):
    """Three reviews for each author. One author in five is a faker, and fakers alone have not paid."""
    random, author = np.random.default_rng(0), np.arange(size) // 3
    fake = author % 5 == 0
    columns = {
        "reviewer": author,
        "product": random.integers(20, size=size),
        "at": 1.7e9 + random.random(size) * 3e7,
        "stars": random.integers(1, 6, size),
        "label": fake,
    }
    return History.of(size, columns | ({"paid": ~fake} if buying_tells else {}))


def trial_of(history, split):
    return Trial.of(history, split, at_posting=False, seed=0, advance=lambda done, total: None)


@pytest.fixture
def run(tmp_path):
    def run(text, *options):
        path, out = tmp_path / "<b>reviews.csv", io.StringIO()
        path.write_text(text)
        call_command("evaluate", path, *options, stdout=out, stderr=io.StringIO())
        return out.getvalue()

    return run


def test_figures_match_a_hand_calculation():
    fake, scores = np.array([1, 0, 1, 1, 0, 0, 0, 0]), np.array([0.95, 0.85, 0.65, 0.45, 0.35, 0.25, 0.15, 0.05])
    result = judge(Entry("", "", scores), fake, threshold=0.8)
    counts = result.confusion
    assert (counts.fakes_held, counts.fakes_missed, counts.genuine_held, counts.genuine_published) == (1, 2, 1, 4)
    assert (counts.accuracy, counts.precision, counts.recall, counts.f1) == pytest.approx((5 / 8, 1 / 2, 1 / 3, 2 / 5))
    assert astuple(result.ranking) == pytest.approx((13 / 15, (1 + 2 / 3 + 3 / 4) / 3))
    assert result.recall_at_top == pytest.approx(2 / 3)
    assert result.calibration_error == pytest.approx((0.05 + 0.85 + 0.35 + 0.55 + 0.35 + 0.25 + 0.15 + 0.05) / 8)
    assert [dict(result.precision_by_recall)[recall] for recall in (0.3, 0.5, 1)] == pytest.approx([1, 2 / 3, 3 / 4])


@pytest.mark.parametrize("seed", range(5))
def test_a_seeded_split_keeps_each_reviewer_on_one_side(seed):
    history = shop()
    split = split_of(history, None, seed=seed)
    assert not set(history.reviewer[split.train]) & set(history.reviewer[split.test])
    assert (split.test.sum(), history.label[split.test].sum()) == (270, 54)
    assert (split.test == split_of(history, None, seed=seed).test).all()


def test_test_labels_cannot_change_what_the_models_see():
    history = shop()
    split = split_of(history, np.where(np.arange(len(history)) < 600, "train", "test"), seed=0)
    flipped = replace(history, label=np.where(split.test, 1 - history.label, history.label))
    seen, seen_flipped = trial_of(history, split).informed, trial_of(flipped, split).informed
    assert np.isfinite(seen.test["author_fake_share"]).any()
    np.testing.assert_equal(seen.test, seen_flipped.test)
    np.testing.assert_equal(seen.train.measurements, seen_flipped.train.measurements)


def test_no_model_trains_on_a_record_that_test_reviews_never_have():
    history = shop()
    trial = trial_of(history, split_of(history, None, seed=0))
    assert np.isnan(trial.informed.train.measurements["author_fake_share"]).all()


def test_every_learner_finds_a_planted_sign_and_its_feature_gets_the_credit():
    history = shop()
    evaluation = evaluate(history, split_of(history, None, seed=0), threshold=0.5)
    assert [result.name for result in evaluation.results] == MODELS
    assert all(result.ranking.auc > 0.9 for result in evaluation.results[1:-1])
    best, *others = evaluation.worth.features
    assert (best.name, best.alone.auc) == ("Purchase", 1)
    assert best.adds.auc > 0.3 > max(other.adds.auc for other in others)
    assert "Wording" in evaluation.worth.silent


def test_no_model_beats_chance_when_only_the_labels_could_tell():
    history = shop(3000, buying_tells=False)
    evaluation = evaluate(history, split_of(history, None, seed=0), threshold=0.5, at_posting=True)
    assert all(abs(result.ranking.auc - 0.5) < 0.1 for result in evaluation.results)


def test_a_file_of_texts_gives_tables_and_a_report_that_stands_alone(run, tmp_path):
    rows = "".join(
        f"AMAZING!!! Best ever!!! {n},fake\nThe lid sticks a little after {n} days,genuine\n" for n in range(30)
    )
    printed = run("text,label\n" + rows, "--report", tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text()
    assert all(name in printed and name in report for name in MODELS)
    assert "42 to train on and 18 to test on" in report
    assert report.count('class="chart"') == 2
    assert "&lt;b&gt;reviews.csv" in report
    assert not re.search(r"<script|<link|src=|href=", report)


def test_the_files_own_split_is_used_even_with_nothing_to_measure(run):
    rows = "fake,Train\ngenuine,train\n" * 5 + "fake,test\ngenuine,test\n" * 7 + "fake,validation\n,test\n"
    assert "split column: 10 to train on and 14 to test on" in " ".join(run("label,split\n" + rows).split())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("rating\n5\n4\n", "no row has a label"),
        ("rating,label\n" + "5,genuine\n" * 40, "every label is genuine"),
        ("rating,label\n" + "5,genuine\n1,fake\n" * 10, "too few labelled rows.*'test' has 3 fake and 3 genuine"),
        ("label,split\n" + "genuine,train\nfake,train\n" * 20, "split column, 'test' has 0 fake"),
    ],
)
def test_labels_that_cannot_support_a_comparison_are_refused_with_the_cause(run, text, cause):
    with pytest.raises(CommandError, match=cause):
        run(text)


@pytest.mark.parametrize(
    ("axis", "ticks"),
    [
        (Axis(""), [0, 0.2, 0.4, 0.6, 0.8, 1]),
        (Axis("", 1, 23), [0, 5, 10, 15, 20, 25]),
        (Axis("", 0.31, 0.69), [0.3, 0.4, 0.5, 0.6, 0.7]),
    ],
)
def test_an_axis_covers_its_range_in_round_steps(axis, ticks):
    assert axis.ticks() == pytest.approx(ticks)


def test_a_line_runs_from_corner_to_corner_and_keeps_its_colour():
    chart = line_chart("", x=Axis(""), y=Axis(""), lines=[Line("Empty", []), Line("Rising", [(0, 0), (1, 1)])])
    [line] = chart["lines"]
    assert (line["path"], line["style"]) == (f"{LEFT}.0,{BOTTOM}.0 {RIGHT}.0,{TOP}.0", "series-1")
