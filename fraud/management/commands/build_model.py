import json
from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from django.core.management import BaseCommand, CommandError

from fraud.core.shipping import SHIPPED, build_model, dump_model
from fraud.core.training import adverts, gibberish, machine
from fraud.management.console import reviews_in, step

TEXT_MODELS = {"adverts": adverts.build, "gibberish": gibberish.build, "machine writing": machine.build}
DATA_SETS = ("yelp_nyc", "adverts", "honest_reviews", "machine_written", "machine_written_languages")


class Command(BaseCommand):
    help = "Rebuild every shipped model from the train rows of the public data sets named in docs/scoring.md."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, help="the folder that holds the data sets")

    def handle(self, *, folder: Path, **options: Any) -> None:
        paths = {name: folder / f"{name}.csv.gz" for name in DATA_SETS}
        if missing := [path.name for path in paths.values() if not path.is_file()]:
            raise CommandError(f"{folder} lacks {', '.join(missing)}.")

        def train_rows(name: str) -> pd.DataFrame:
            return pd.read_csv(paths[name], dtype=str, keep_default_na=False).query("split == 'train'")

        for name, build in TEXT_MODELS.items():
            with step(self.stderr, f"Training: {name}"):
                build(train_rows)
        yelp = reviews_in(paths["yelp_nyc"], self.stderr, labels=True)
        with step(self.stderr, "Fitting the table"):
            labels = np.where(yelp.splits == "train", yelp.history.label, np.nan)
            model = build_model(replace(yelp.history, label=labels))
        SHIPPED.write_text(json.dumps(dump_model(model), separators=(",", ":")) + "\n")
        self.stdout.write(f"The models are in {SHIPPED.parent}.")
