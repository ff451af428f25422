import io
from dataclasses import replace

import pytest
from django.core.management import CommandError, call_command
from django.test import TestCase

from fraud import learning, tasks
from fraud.core.shipping import dump_model, shipped_model
from fraud.learning import live_model, refit, standing_labels
from fraud.models import Assessment, ModelVersion, Policy
from fraud.policy import set_policy, use_version
from fraud.scoring.reviews import score_pending
from fraud.slow_tasks import groups
from reviews.models import Queue, Reason, Review, State
from reviews.writing import edit_review
from tests.factories import approve_review, make_customer, make_moderator, make_product, post_review, reject_review
from tests.fraud.core.histories import COMPLAINT
from tests.fraud.shops import as_audit_file, fill_at_random

pytestmark = pytest.mark.django_db


def scored(**fields):
    review = post_review(make_product(), **fields)
    tasks.score_review(review.pk)
    review.refresh_from_db()
    return review


def counts():
    """How much weight of genuine and of fake labels the model in use has counted."""
    with TestCase.captureOnCommitCallbacks(execute=True):
        tasks.sweep()
    table = live_model(Policy.current())[0].tables["paid"]
    return table.counts.reshape(2, -1).sum(axis=1).tolist()


def decide_many(count=100):
    """Spot checks in which every author from France is rejected, which the shipped model cannot foresee."""
    moderator, products = make_moderator(), [make_product() for _ in range(20)]
    reviews = [
        post_review(products[n % 20], author=make_customer(location="FR" if n % 3 == 0 else "GB")) for n in range(count)
    ]
    score_pending()
    Review.objects.update(queue=Queue.SPOT_CHECK)
    for review in reviews:
        if review.author.location == "FR":
            reject_review(review=review, moderator=moderator, reason="fake")
        else:
            approve_review(review=review, moderator=moderator)


def test_verdicts_alone_teach_nothing():
    assert [scored(text=COMPLAINT).state for _ in range(3)][::2] == [State.PUBLISHED, State.HELD]
    assert learning.recount().data == dump_model(shipped_model())
    assert refit() is None


def test_decisions_update_the_counts_and_the_next_verdict_says_so(monkeypatch):
    monkeypatch.setattr("fraud.scoring.outcomes.draw", lambda: 0.0)
    moderator = make_moderator()
    approve_review(review=scored(), moderator=moderator)
    assert counts() == [1, 0]
    for _ in range(2):
        reject_review(review=scored(), moderator=moderator, reason="fake")
    assert counts() == [1, 2]
    assert scored().assessment.verdict.model_version == "shipped + 3 decisions"


@pytest.mark.parametrize("reason", Reason.values)
def test_only_reasons_that_mean_fake_teach_fake(reason):
    reject_review(review=scored(), moderator=make_moderator(), reason=reason)
    genuine, fake = counts()
    assert (genuine, fake > 0) == (0, reason in ("fake", "campaign", "copied", "spam"))


def test_editing_a_rejected_review_does_not_take_the_lesson_back():
    review = scored(stars=5)
    reject_review(review=review, moderator=make_moderator(), reason="fake")
    edit_review(review=review, author=review.author, stars=2)
    tasks.score_review(review.pk)
    labelled = standing_labels(Policy.current())[0]
    assert (labelled.fake.tolist(), labelled.measurements["stars"].tolist()) == ([1], [5])


def test_a_decision_on_a_review_that_was_never_scored_teaches_nothing():
    approve_review(review=post_review(make_product()), moderator=make_moderator())
    assert counts() == [0, 0]


def test_a_published_review_is_spot_checked_when_its_draw_is_under_the_rate(monkeypatch):
    monkeypatch.setattr("fraud.scoring.outcomes.draw", iter([0.029, 0.031]).__next__)
    assert [(review.state, review.queue) for review in (scored(), scored())] == [
        (State.PUBLISHED, Queue.SPOT_CHECK),
        (State.PUBLISHED, ""),
    ]


def test_labels_are_weighted_by_the_chance_that_a_moderator_saw_them(monkeypatch):
    moderator, certain = make_moderator(), scored()
    monkeypatch.setattr("fraud.scoring.outcomes.draw", lambda: 0.0)
    reviews = [certain]
    for rate in (0.2, 0.1):
        set_policy(threshold=0.5, spot_check_rate=rate, refits=True)
        reviews.append(scored())
    for review in reviews:
        approve_review(review=review, moderator=moderator)
    assert standing_labels(Policy.current())[0].weight.tolist() == pytest.approx([1, 1 / 2, 1 / 10])


def test_a_refit_waits_for_enough_decisions():
    decide_many(9)
    assert refit() is None
    assert not ModelVersion.objects.exists()


def test_a_better_refit_is_used_once_and_can_be_rolled_back():
    decide_many(130)
    version = refit()
    assert version.trial["new"]["loss"] < version.trial["current"]["loss"]
    assert refit() is None
    assert scored().assessment.verdict.model_version == f"version {version.pk} + 130 decisions"

    before = counts()
    use_version(version=None)
    review = scored()
    assert (review.assessment.verdict.model_version, counts()) == ("shipped + 130 decisions", before)
    approve_review(review=review, moderator=make_moderator())
    assert refit() is None


def test_a_refit_that_does_worse_on_held_out_decisions_is_kept_out(monkeypatch):
    decide_many(130)
    monkeypatch.setattr("fraud.core.learning.fit", lambda model, *_, **__: replace(model, base=model.base + 20))
    assert not refit().passed
    assert Policy.current().version is None


def test_a_rollback_during_a_refit_is_not_overruled(monkeypatch):
    decide_many(130)
    real = learning.learning.refit
    monkeypatch.setattr(learning.learning, "refit", lambda *args: use_version(version=None) or real(*args))
    assert refit().passed
    assert Policy.current().version is None


def test_an_exported_model_gives_the_shops_own_scores(audit, tmp_path, monkeypatch):
    monkeypatch.setattr("fraud.scoring.outcomes.draw", lambda: 0.0)
    moderator, path = make_moderator(), tmp_path / "model.json"
    version = ModelVersion.objects.create(
        data=dump_model(replace(shipped_model(), base=-1.0)), decisions=0, last_decision=0, trial={}, passed=True
    )
    use_version(version=version)
    for _ in range(3):
        reject_review(review=scored(), moderator=moderator, reason="fake")
    call_command("export_model", path, stdout=io.StringIO())
    fill_at_random(customers=10, products=4, reviews=25)
    groups.find_groups()
    score_pending()
    undecided = Assessment.objects.filter(review__decision=None).values_list("review", "probability")
    audited = {row["review_id"]: float(row["fake_probability"]) for row in audit(as_audit_file(), "--model", path)}
    assert len(undecided) > 15
    assert dict(undecided) == pytest.approx({review: audited[str(review)] for review, _ in undecided}, abs=1e-7)


def test_exporting_to_a_missing_folder_names_the_cause(tmp_path):
    with pytest.raises(CommandError, match="cannot be written: No such file"):
        call_command("export_model", tmp_path / "missing" / "model.json")
