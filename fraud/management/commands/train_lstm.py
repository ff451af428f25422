import json
from argparse import ArgumentParser
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from fraud.core.lstm.designs import IMPROVED, PRETRAINED, RECIPE
from fraud.core.lstm.splits import CannotTrain, Corpus
from fraud.deep import HOW_TO_INSTALL, has_deep
from fraud.files.layouts import read_layout
from fraud.files.reviews import COLUMNS
from fraud.lab.lstm import keep_lstm
from fraud.learning import decided_texts
from fraud.management.console import (
    add_date_order_argument,
    add_map_argument,
    check_writable,
    reviews_in,
    step,
    writing,
)
from fraud.reports import lstm as lstm_report
from shop.files.sheets import BadFile


class Command(BaseCommand):
    help = "Train the text lab's LSTM on a labelled file or on this shop's decisions, and compare it with a baseline."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, nargs="?", help="reviews with text and label; else the shop's decisions")
        parser.add_argument("--report", type=Path, help="where to write the figures, as .json or .html")
        use = parser.add_mutually_exclusive_group()
        use.add_argument("--cross-validate", action="store_true", help="test on each fold in turn, and keep nothing")
        use.add_argument("--keep", action="store_true", help="give the shop the LSTM that is trained on the file")
        design = parser.add_mutually_exclusive_group()
        design.add_argument("--recipe", action="store_true", help="train the plain design, which downloads nothing")
        design.add_argument("--vectors", default=PRETRAINED, help="the model to take word vectors from, or its folder")
        parser.add_argument("--seed", type=int, default=0, help="the same seed gives the same split and weights")
        add_date_order_argument(parser)
        add_map_argument(parser)

    def handle(
        self, *, file: Path | None, report: Path | None, cross_validate: bool, seed: int, **options: Any
    ) -> None:
        if not has_deep():
            raise CommandError(HOW_TO_INSTALL)
        if not 0 <= seed < 2**32:
            raise CommandError("--seed must be from 0 to 4,294,967,295.")
        if report:
            check_writable(report, source=file)
            if report.suffix.lower() not in (".json", ".html"):
                raise CommandError(f"{report} must end in .json or .html.")
        source = file.name if file else "this shop's decisions"
        design = RECIPE if options["recipe"] else replace(IMPROVED, pretrained=options["vectors"])
        try:
            corpus = self._corpus(file, cross_validate, options) if file else Corpus.of(*decided_texts())
            rounds = corpus.folded(seed) if cross_validate else corpus.held_out(seed)
            from fraud.core.lstm.study import study  # needs the extra, and takes seconds that bad input need not wait

            result = study(design, corpus, rounds, seed=seed, step=partial(step, self.stderr))
        except CannotTrain as error:
            raise CommandError(f"Cannot train on {source}: {error}") from error
        folds = f"{len(rounds)} random folds" if corpus.fold is None else f"the file's {len(rounds)} folds"
        method = f"cross-validated over {folds}" if cross_validate else "split 80/10/10"
        figures = result.report | {"source": source, "method": method}
        self._print(figures)
        if not cross_validate and (options["keep"] or not file):
            keep_lstm(weights=result.network.dump(), source=source, report=figures)
            self.stdout.write("Kept for the text lab. The next refit uses it in verdicts if it helps.")
        if report:
            self._write(report, figures)

    def _corpus(self, file: Path, cross_validate: bool, options: dict[str, Any]) -> Corpus:
        mapping = dict(options["map"] or ())
        others = {name: column for name, column in mapping.items() if name != "fold"}
        history = reviews_in(file, self.stderr, labels=True, date_order=options["date_order"], mapping=others).history
        if not (history.label >= 0).any():
            raise CannotTrain("no row has a label. Add a label column that holds fake or genuine.")
        if not any(history.text):
            raise CannotTrain("no row has a text. If its column has another name, give it with --map text=COLUMN.")
        fold = None
        if cross_validate:
            try:
                fold = read_layout(file, [*COLUMNS, "fold"], mapping)[1].columns.get("fold")
            except BadFile as error:
                raise CannotTrain(str(error)) from error
        return Corpus.of(history.text, history.label, history.reviewer, None if fold is None else fold[history.source])

    def _print(self, figures: dict[str, Any]) -> None:
        table = lstm_report.scores(figures)
        lines = [f"{name:<16}" + "".join(f"{cell:>11}" for cell in row) for name, *row in (table.header, *table.rows)]
        self.stdout.write("\n".join([lstm_report.summary(figures), "", table.title, *lines, table.note]))

    def _write(self, report: Path, figures: dict[str, Any]) -> None:
        text = json.dumps(figures, indent=2) if report.suffix.lower() == ".json" else lstm_report.as_html(figures)
        with writing(report):
            report.write_text(text, encoding="utf-8")
        self.stdout.write(f"Report written to {report}.")
