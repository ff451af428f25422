import json
from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from django.core.management import BaseCommand

from fraud.core.shipping import SHIPPED, build_model, dump_model
from fraud.management.console import reviews_in, step


class Command(BaseCommand):
    help = "Rebuild the shipped model from the train rows of the public data sets named in docs/scoring.md."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, help="the folder that holds the data sets")

    def handle(self, *, folder: Path, **options: Any) -> None:
        yelp = reviews_in(folder / "yelp_nyc.csv.gz", self.stderr, labels=True)
        with step(self.stderr, "Fitting the table"):
            model = build_model(
                replace(yelp.history, label=np.where(yelp.splits == "train", yelp.history.label, np.nan))
            )
        SHIPPED.write_text(json.dumps(dump_model(model), separators=(",", ":")) + "\n")
        self.stdout.write(f"{len(model.tables)} tables written to {SHIPPED}.")
