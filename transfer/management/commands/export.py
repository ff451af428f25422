from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from fraud.management.console import step, writing
from transfer.exports import EXPORTS


class Command(BaseCommand):
    help = "Write the shop's products, orders or reviews as CSV, or its Google product review feed."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("what", choices=EXPORTS)
        parser.add_argument("--out", type=Path, required=True, help="the file to write")

    def handle(self, *, what: str, out: Path, **options: Any) -> None:
        # Google may fetch the file at any moment, and would take half a feed to mean that the rest were deleted.
        draft = out.parent / f".{out.name}.part"
        try:
            with writing(out), step(self.stderr, f"Exporting {what}"):
                with draft.open("w", encoding="utf-8", newline="") as file:
                    file.writelines(EXPORTS[what].text())
                draft.replace(out)
        finally:
            if draft.exists():
                draft.unlink()
        self.stdout.write(f"Written to {out}.")
