import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from fraud.core.shipping import dump_model
from fraud.learning import live_model, recount
from fraud.management.console import writing
from fraud.models import Policy


class Command(BaseCommand):
    help = "Write this shop's model, with its counts, for audit_reviews --model."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("out", type=Path)

    def handle(self, *, out: Path, **options: Any) -> None:
        recount()
        model, name = live_model(Policy.current())
        with writing(out):
            out.write_text(json.dumps(dump_model(model)))
        self.stdout.write(f"Wrote the model ({name}) to {out}.")
