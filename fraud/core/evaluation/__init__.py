"""The shop's model against others, on one split of a labelled history."""

from dataclasses import dataclass

from fraud.core.evaluation import baselines, bayes
from fraud.core.evaluation.metrics import Result, judge
from fraud.core.evaluation.split import CannotEvaluate, Split, split_of
from fraud.core.evaluation.trial import Trial
from fraud.core.evaluation.worth import Worth, worth_of_features
from fraud.core.fitting import fit
from fraud.core.history import History
from fraud.core.progress import Step, silent_step
from fraud.core.shipping import shipped_model

__all__ = ["CannotEvaluate", "Evaluation", "evaluate", "split_of"]


@dataclass(frozen=True)
class Evaluation:
    split_method: str
    at_posting: bool
    threshold: float
    reviews: int
    trained_on: int
    tested_on: int
    fake_share: float  # of the test rows
    results: list[Result]
    worth: Worth


def evaluate(
    history: History,
    split: Split,
    *,
    threshold: float,
    at_posting: bool = False,
    seed: int = 0,
    step: Step = silent_step,
) -> Evaluation:
    with step(f"Measuring {len(history):,} reviews") as advance:
        trial = Trial.of(history, split, at_posting=at_posting, seed=seed, advance=advance)
    with step("Training Naive Bayes"):
        learned = fit(shipped_model(), trial.informed.train)
        entries = [bayes.shipped(trial), bayes.weighted(trial, learned), bayes.textbook(trial)]
    with step("Training the other models") as advance:
        rivals = baselines.nearest_neighbours, baselines.decision_tree, baselines.boosted_trees
        for done, rival in enumerate(rivals, start=1):
            entries.append(rival(trial))
            advance(done, len(rivals) + 1)
        entries += [*bayes.with_few_labels(trial), baselines.few_reviews(trial)]
    fake = history.label[split.test].astype(int)
    with step("Weighing each feature") as advance:
        worth = worth_of_features(trial, learned, fake, advance)
    return Evaluation(
        split_method=split.method,
        at_posting=at_posting,
        threshold=threshold,
        reviews=len(history),
        trained_on=len(trial.informed.train),
        tested_on=len(fake),
        fake_share=float(fake.mean()),
        results=[judge(entry, fake, threshold=threshold) for entry in entries],
        worth=worth,
    )
