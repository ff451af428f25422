"""A study of the LSTM in words, tables and curves."""

from typing import Any

from django.template.loader import render_to_string

from fraud.core.evaluation.tables import Figures
from fraud.reports.charts import Axis, Line, line_chart
from fraud.reports.intervals import wilson_interval

MODELS = {"lstm": "LSTM", "baseline": "TF-IDF baseline"}
RATES = {"accuracy": "Accuracy", "precision": "Precision", "recall": "Recall", "f1": "F1"}
CURVES = {
    "training_loss": "Training loss",
    "loss": "Validation loss",
    "accuracy": "Validation accuracy",
    "f1": "Validation F1",
}


def summary(report: dict[str, Any]) -> str:
    left_out = f" {report['left_out']:,} more were left out." if report["left_out"] else ""
    return (
        f"{report['reviews']:,} reviews, {report['method']}.{left_out} "
        f"The LSTM has the {report['design']['name']} design."
    )


def scores(report: dict[str, Any]) -> Figures:
    rows = [[name, *(f"{report[model][rate]:.3f}" for rate in RATES)] for model, name in MODELS.items()]
    accuracy, tested = report["lstm"]["accuracy"], report["tested"]
    low, high = wilson_interval(accuracy, tested)
    note = f"Fake is the positive class. The 95% interval of the LSTM's accuracy is {low:.3f} to {high:.3f}."
    return Figures(f"On {tested:,} test reviews", ["Model", *RATES.values()], rows, note)


def as_html(report: dict[str, Any]) -> str:
    context = {
        "source": report["source"],
        "summary": summary(report),
        "scores": scores(report),
        "confusions": [_confusion(name, report[model]["confusion_matrix"]) for model, name in MODELS.items()],
        "charts": [_curves(report["rounds"], *curve) for curve in CURVES.items()],
    }
    return render_to_string("fraud/reports/lstm.html", context)


def _confusion(name: str, matrix: list[list[int]]) -> Figures:
    rows = [[truth, *(f"{n:,}" for n in row)] for truth, row in zip(("Genuine", "Fake"), matrix, strict=True)]
    return Figures(f"{name}: confusion matrix", ["Label", "Called genuine", "Called fake"], rows, "")


def _curves(rounds: list[dict[str, Any]], figure: str, title: str) -> dict[str, Any]:
    lines = [
        Line(
            f"Round {number} (kept epoch {record['kept_epoch']})",
            list(enumerate((epoch[figure] for epoch in record["epochs"]), 1)),
        )
        for number, record in enumerate(rounds, 1)
    ]
    epochs, values = zip(*(point for line in lines for point in line.points), strict=True)
    x, y = Axis("Epoch", high=max(5, *epochs), style=".0f"), Axis(title, min(values), max(values), ".2f")
    return line_chart(title, x=x, y=y, lines=lines, dots=True)
