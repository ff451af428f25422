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
from fraud.management.console import add_file_arguments, check_writable, reviews_in, step
from fraud.models import DEFAULT_THRESHOLD
from shop.spreadsheets import as_text


class Command(BaseCommand):
    help = "Score a file of reviews with the shop's scorer. Needs no database and changes nothing."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_file_arguments(parser)
        parser.add_argument("--out", type=Path, required=True, help="where to write the scores, as CSV")
        parser.add_argument("--learn", action="store_true", help="learn from the labelled rows first")
        parser.add_argument("--at-posting", action="store_true", help="show each review only what came before it")
        parser.add_argument("--model", type=Path, help="a model exported from a shop, in place of the shipped one")

    def handle(self, *, file: Path, out: Path, learn: bool, at_posting: bool, **options: Any) -> None:
        check_writable(out, source=file)
        model = _model_in(options["model"]) if options["model"] else shipped_model()
        # A shop's model comes with that shop's decisions, which are its reviewers' track record.
        labels = learn or bool(options["model"])
        reviews = reviews_in(file, self.stderr, labels=labels, date_order=options["date_order"])
        history = reviews.history
        if learn and not ((history.label == 0).any() and (history.label == 1).any()):
            raise CommandError("--learn needs a label column with both fake and genuine rows.")
        if not at_posting:
            with step(self.stderr, "Looking for campaigns"):
                history = with_groups(history, find_groups(history))
        with step(self.stderr, f"Measuring {len(history):,} reviews") as advance:
            measurements = measure(
                View.whole(history, at_posting=at_posting, taught=model.taught, on_texts_read=advance)
            )
        if learn:
            with step(self.stderr, "Learning from the labels"):
                model, measurements = learning.learn(model, history, measurements)
        with step(self.stderr, "Scoring"), out.open("w", newline="", encoding="utf-8") as result:
            scores = Scores(model, measurements)
            held = scores.probability >= DEFAULT_THRESHOLD
            rows = list(zip(scores.probability.tolist(), held.tolist(), scores.flags(), scores.reasons(), strict=True))
            writer = csv.writer(result)
            writer.writerow(["review_id", "fake_probability", "verdict", "flags", "reasons"])
            for review_id, row in zip(reviews.ids, np.argsort(history.source).tolist(), strict=True):
                probability, hold, flags, reasons = rows[row]
                verdict = "hold" if hold else "publish"
                writer.writerow([as_text(review_id), f"{probability:.8f}", verdict, ";".join(flags), " ".join(reasons)])
        self.stdout.write(f"{len(history):,} reviews scored, {held.sum():,} to hold. Written to {out}.")


def _model_in(path: Path) -> Model:
    try:
        return load_model(json.loads(path.read_bytes()))
    except (OSError, ValueError) as error:
        raise CommandError(f"{path} cannot be used as a model: {error}") from error
