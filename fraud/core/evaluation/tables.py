"""An evaluation in words and figures, the same for the terminal and the report."""

from dataclasses import astuple, dataclass

from fraud.core.evaluation import Evaluation


@dataclass(frozen=True)
class Figures:
    title: str
    header: list[str]
    rows: list[list[str]]
    note: str


def summary(evaluation: Evaluation) -> str:
    sight = "only what came before it" if evaluation.at_posting else "the whole file, in hindsight"
    return (
        f"{evaluation.reviews:,} reviews, split {evaluation.split_method}: {evaluation.trained_on:,} to train on and "
        f"{evaluation.tested_on:,} to test on, of which {evaluation.fake_share:.1%} are fake. Each review saw {sight}."
    )


def scores(evaluation: Evaluation) -> Figures:
    rows = []
    for result in evaluation.results:
        counts = result.confusion
        at_threshold = counts.accuracy, counts.precision, counts.recall, counts.f1
        figures = *at_threshold, *astuple(result.ranking), result.recall_at_top, result.calibration_error
        rows.append([result.name, *("n/a" if figure is None else f"{figure:.3f}" for figure in figures)])
    note = (
        f"Accuracy, precision, recall and F1 are for holding from a probability of {evaluation.threshold:g}. "
        f"Chance gives an AUC of 0.5 and an AP (average precision) of {evaluation.fake_share:.3f}. Top is the share "
        "of fakes caught by holding as many reviews as there are fakes. ECE is the calibration error: lower is better."
    )
    return Figures("Scores", ["Model", "Accuracy", "Precision", "Recall", "F1", "AUC", "AP", "Top", "ECE"], rows, note)


def confusions(evaluation: Evaluation) -> Figures:
    header = ["Model", "Fakes held", "Fakes missed", "Genuine held", "Genuine published"]
    rows = [[result.name, *(f"{count:,}" for count in astuple(result.confusion))] for result in evaluation.results]
    return Figures("Confusion matrix", header, rows, f"Test reviews, held from {evaluation.threshold:g}.")


def features(evaluation: Evaluation) -> Figures:
    worth = evaluation.worth
    rows = [["All together", *(f"{figure:.3f}" for figure in astuple(worth.together)), "n/a", "n/a"]]
    for feature in worth.features:
        alone, adds = astuple(feature.alone), astuple(feature.adds)
        rows.append([feature.name, *(f"{figure:.3f}" for figure in alone), *(f"{gain:+z.3f}" for gain in adds)])
    among = "all" if worth.rows == evaluation.trained_on else "a random sample of"
    note = (
        f"The weighted Naive Bayes, refitted on {among} {worth.rows:,} training rows with each feature alone, and with "
        "all but that one. Features that overlap each add little, however well they do alone."
    )
    if worth.silent:
        note += f" Nothing to go on in this file: {', '.join(worth.silent)}."
    return Figures("What each feature adds", ["Feature", "AUC alone", "AP alone", "AUC added", "AP added"], rows, note)
