"""What the import commands share."""

from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from fraud.management.console import add_date_order_argument, add_map_argument, step
from shop.files.sheets import BadFile
from transfer.importing import Options, Summary


class ImportCommand(BaseCommand):
    def run(self, path: Path, options: Options) -> Summary:
        raise NotImplementedError

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="CSV, TSV or xlsx")
        parser.add_argument("--dry-run", action="store_true", help="say what would be imported, and save nothing")
        add_date_order_argument(parser)
        add_map_argument(parser)

    def handle(self, *, file: Path, **given: Any) -> None:
        options = Options(
            dry_run=given["dry_run"],
            date_order=given["date_order"],
            mapping=dict(given["map"] or ()),
            download_pictures=given.get("download_pictures", False),
            step=partial(step, self.stderr),
        )
        try:
            summary = self.run(file, options)
        except BadFile as error:
            raise CommandError(f"Nothing was imported from {file}:\n{error}") from error
        self.stdout.write(f"Layout: {summary.layout}")
        for note in summary.notes:
            self.stdout.write(note)
        if summary.placeholders:
            self.stdout.write("Hidden placeholders for products that the shop does not have:")
            self.stdout.write("\n".join(f"  {name}" for name in summary.placeholders))
        if options.dry_run:
            self.stdout.write("This was a dry run, so nothing was saved.")
        self.stdout.write(str(summary))
