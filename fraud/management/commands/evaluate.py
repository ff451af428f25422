from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.template.loader import render_to_string
from rich import box
from rich.console import Console
from rich.table import Column, Table

from fraud.core.evaluation import CannotEvaluate, Evaluation, evaluate, split_of
from fraud.core.evaluation.tables import Figures, confusions, features, scores, summary
from fraud.management.console import add_file_arguments, check_writable, reviews_in, step, writing
from fraud.models import DEFAULT_THRESHOLD
from fraud.reports.charts import Axis, Line, line_chart


class Command(BaseCommand):
    help = "Compare the shop's model with others on a labelled file of reviews. Needs no database and changes nothing."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_file_arguments(parser)
        parser.add_argument("--report", type=Path, help="where to write a report with plots, as HTML")
        parser.add_argument("--at-posting", action="store_true", help="show each review only what came before it")
        parser.add_argument("--threshold", type=float, default=DEFAULT_THRESHOLD, help="the probability to hold from")
        parser.add_argument("--seed", type=int, default=0, help="the same seed gives the same split and samples")

    def handle(self, *, file: Path, report: Path | None, threshold: float, seed: int, **options: Any) -> None:
        if not (0 < threshold < 1 and 0 <= seed < 2**32):
            raise CommandError("--threshold must be between 0 and 1, and --seed from 0 to 4,294,967,295.")
        if report:
            check_writable(report, source=file)
        reviews = reviews_in(file, self.stderr, labels=True, date_order=options["date_order"], mapping=options["map"])
        try:
            split = split_of(reviews.history, reviews.splits, seed=seed)
        except CannotEvaluate as error:
            raise CommandError(f"{file} cannot be evaluated: {error}") from error
        evaluation = evaluate(
            reviews.history,
            split,
            threshold=threshold,
            at_posting=options["at_posting"],
            seed=seed,
            step=partial(step, self.stderr),
        )
        console = Console(file=self.stdout._out, markup=False, highlight=False)
        console.print(summary(evaluation), end="\n\n")
        for figures in (scores(evaluation), confusions(evaluation), features(evaluation)):
            console.print(figures.title, style="bold")
            console.print(_table(figures), figures.note, end="\n\n")
        for result in evaluation.results:
            console.print(f"{result.name}: {result.method}", style="dim")
        if report:
            with writing(report):
                report.write_text(_report(evaluation, file), encoding="utf-8")
            self.stdout.write(f"\nReport written to {report}.")


def _table(figures: Figures) -> Table:
    first, *rest = figures.header
    columns = [Column(first, no_wrap=True), *(Column(heading, justify="right") for heading in rest)]
    table = Table(*columns, box=box.SIMPLE_HEAD, padding=0, show_edge=False)
    for row in figures.rows:
        table.add_row(*row)
    return table


def _report(evaluation: Evaluation, file: Path) -> str:
    results, chance = evaluation.results, evaluation.fake_share
    precision = [Line(result.name, result.precision_by_recall) for result in results]
    calibration = [Line(result.name, result.calibration) for result in results]
    context = {
        "source": file.name,
        "evaluation": evaluation,
        "summary": summary(evaluation),
        "scores": scores(evaluation),
        "confusions": confusions(evaluation),
        "features": features(evaluation),
        "precision_chart": line_chart(
            "Precision and recall",
            x=Axis("Recall: fakes that are held"),
            y=Axis("Precision: held reviews that are fake"),
            lines=[*precision, Line("Chance", [(0, chance), (1, chance)], guide=True)],
        ),
        "calibration_chart": line_chart(
            "Calibration",
            x=Axis("Predicted probability of fake"),
            y=Axis("Share that were fake"),
            lines=[*calibration, Line("Perfect", [(0, 0), (1, 1)], guide=True)],
            dots=True,
        ),
    }
    return render_to_string("fraud/reports/evaluation.html", context)
