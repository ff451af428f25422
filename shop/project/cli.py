"""The `candor` command, which `manage.py` also runs."""

import os
import sys
from pathlib import Path

from django.core.management import execute_from_command_line
from django.db import DatabaseError, connection

OVERVIEW = """\
Usage: {program} COMMAND [--help]

Try it         demo
Run a shop     serve, createsuperuser, create_token, backup, restore, score_pending
Move data      import_products, import_orders, import_reviews, export
Score a file   audit_reviews, audit_sellers
Study models   evaluate, simulate, train_lstm, export_model, build_model

`{program} help` also lists Django's commands."""


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "shop.project.settings")
    program = Path(sys.argv[0]).name
    if sys.argv[1:] in ([], ["-h"], ["--help"]):
        print(OVERVIEW.format(program=program))
        return
    try:
        execute_from_command_line()
    except DatabaseError:
        if "--traceback" not in sys.argv:
            exit_unless_set_up(program)
        raise


def exit_unless_set_up(program: str) -> None:
    name = connection.settings_dict["NAME"]
    try:
        tables = connection.introspection.table_names()
    except DatabaseError as error:
        sys.exit(f"The database {name} cannot be opened. Check DATABASE_URL and DATA_DIR.\n{error}")
    if not tables:
        sys.exit(f"The database {name} is empty. Run `{program} migrate`, or set DATA_DIR to your shop's folder.")
