import csv
import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import numpy as np
from django.core.management import BaseCommand, CommandError

from fraud.core import learning
from fraud.core.features import measure
from fraud.core.groups import find_groups, with_groups
from fraud.core.naive_bayes import Model
from fraud.core.shipping import load_model, shipped_model
from fraud.core.verdicts import Scores
from fraud.core.view import View
from fraud.files.reviews import ReviewFile
from fraud.management.console import add_file_arguments, check_writable, reviews_in, step, writing
from fraud.models import DEFAULT_THRESHOLD
from fraud.reports.audit import Audit, report
from shop.files.collector import seldom_collecting
from shop.spreadsheets import as_text


class Command(BaseCommand):
    help = "Score a file of reviews with the shop's scorer. Needs no database and changes nothing."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_file_arguments(parser)
        parser.add_argument("--out", type=Path, help="where to write the scores, as CSV")
        parser.add_argument("--report", type=Path, help="where to write a summary for the shop's owner, as HTML")
        parser.add_argument("--learn", action="store_true", help="learn from the labelled rows first")
        parser.add_argument("--at-posting", action="store_true", help="show each review only what came before it")
        parser.add_argument("--model", type=Path, help="a model exported from a shop, in place of the shipped one")

    @seldom_collecting()
    def handle(self, *, file: Path, out: Path | None, learn: bool, at_posting: bool, **options: Any) -> None:
        page: Path | None = options["report"]
        if not (results := [path for path in (out, page) if path]):
            raise CommandError("Say where the result goes, with --out, --report or both.")
        if out and page and out.resolve() == page.resolve():
            raise CommandError("--out and --report name the same file.")
        for path in results:
            check_writable(path, source=file)
        model = _model_in(options["model"]) if options["model"] else shipped_model()
        # A shop's model comes with that shop's decisions, which are its reviewers' track record.
        labels = learn or bool(options["model"])
        reviews = reviews_in(file, self.stderr, labels=labels, date_order=options["date_order"], mapping=options["map"])
        history = reviews.history
        if learn and not ((history.label == 0).any() and (history.label == 1).any()):
            raise CommandError("--learn needs a label column with both fake and genuine rows.")
        groups = None
        if not at_posting:
            with step(self.stderr, "Looking for campaigns"):
                groups = find_groups(history)
                history = with_groups(history, groups)
        with step(self.stderr, f"Measuring {len(history):,} reviews") as advance:
            measurements = measure(
                View.whole(history, at_posting=at_posting, taught=model.taught, on_texts_read=advance)
            )
        if learn:
            with step(self.stderr, "Learning from the labels"):
                model, measurements = learning.learn(model, history, measurements)
        with step(self.stderr, "Scoring"):
            scores = Scores(model, measurements)
            held, reasons = scores.probability >= DEFAULT_THRESHOLD, scores.reasons()
            if out:
                rows = zip(scores.probability.tolist(), held.tolist(), scores.flags(), reasons, strict=True)
                _write_scores(out, reviews, list(rows))
        if page:
            with step(self.stderr, "Writing the report"), writing(page):
                ids = reviews.ids[history.source]
                audit = Audit(history, ids, reviews.product_names, scores.probability, reasons, groups)
                page.write_text(report(audit, source=file.name), encoding="utf-8")
        written = " and ".join(map(str, results))
        self.stdout.write(f"Reviews scored: {len(history):,}. To hold: {held.sum():,}. Written to {written}.")


def _write_scores(out: Path, reviews: ReviewFile, rows: list[tuple[float, bool, list[str], list[str]]]) -> None:
    with writing(out), out.open("w", newline="", encoding="utf-8") as result:
        writer = csv.writer(result)
        writer.writerow(["review_id", "fake_probability", "verdict", "flags", "reasons"])
        for review_id, row in zip(reviews.ids, np.argsort(reviews.history.source).tolist(), strict=True):
            probability, hold, flags, reasons = rows[row]
            verdict = "hold" if hold else "publish"
            writer.writerow([as_text(review_id), f"{probability:.8f}", verdict, ";".join(flags), " ".join(reasons)])


def _model_in(path: Path) -> Model:
    try:
        return load_model(json.loads(path.read_bytes()))
    except (OSError, ValueError) as error:
        raise CommandError(f"{path} cannot be used as a model: {error}") from error
