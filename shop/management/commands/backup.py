from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from shop.operations.backups import back_up


class Command(BaseCommand):
    help = "Write the database, the media and the secret key to one file. The shop can keep serving."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="a new file, such as shop.zip")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            back_up(path=file, say=self.stdout.write)
        except OSError as error:
            raise CommandError(f"Could not back up to {file}: {error}") from None
        self.stdout.write(f"Wrote {file} ({file.stat().st_size / 1e6:,.1f} MB). It holds customers' data and the key.")
