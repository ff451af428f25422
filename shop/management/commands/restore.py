from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from shop.operations.backups import restore


class Command(BaseCommand):
    help = "Fill an empty installation from a backup. Stop the shop first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="a file that `backup` wrote")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            restore(path=file, say=self.stdout.write)
        except OSError as error:
            raise CommandError(f"Could not restore {file}: {error}") from None
        self.stdout.write(f"Restored {file}. Start the shop with `serve`.")
