"""The database as a whole: whether it is in use, and a consistent copy of it, made with its own tool."""

import os
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from django.apps import apps
from django.core.management import CommandError
from django.db import connection


def is_unused() -> bool:
    """Whether the database holds neither a shop's rows nor another program's tables. Safe before migrating."""
    tables = set(connection.introspection.table_names())
    prefixes = ("django_", *(f"{app.label}_" for app in apps.get_app_configs()))  # the search indexes have these too
    if not all(table.startswith(prefixes) for table in tables):
        return False
    models = apps.get_app_config("shop").get_models()
    return not any(model._meta.db_table in tables and model._default_manager.exists() for model in models)


def dump(path: Path) -> None:
    if connection.vendor == "sqlite":
        connection.ensure_connection()
        with closing(sqlite3.connect(path)) as copy:
            connection.connection.backup(copy)
    else:
        _run("pg_dump", "--format=custom", f"--file={path}")


def load(path: Path) -> None:
    """Replace whatever the database holds."""
    if connection.vendor == "sqlite":
        connection.ensure_connection()
        with closing(sqlite3.connect(path)) as copy:
            copy.backup(connection.connection)
    else:
        _run("pg_restore", "--list", str(path))  # fails, before anything is dropped, if it cannot read the dump
        # A newer version's tables would be in the way of the dump's, and then of the migrations.
        with connection.cursor() as cursor:
            for table in connection.introspection.table_names():
                cursor.execute(f"DROP TABLE {connection.ops.quote_name(table)} CASCADE")
            cursor.execute("DROP FUNCTION IF EXISTS shop_reprice")  # shop.triggers
        connection.close()
        _run("pg_restore", "--no-owner", "--no-acl", "--no-comments", "--single-transaction", str(path))


def _run(program: str, *arguments: str) -> None:
    # Django's own arguments for psql, which keep the password off the command line.
    (_, *server, name), env = connection.client.settings_to_cmd_args_env(connection.settings_dict, [])
    command = [program, *server, f"--dbname={name}", "--no-password", *arguments]
    try:
        subprocess.run(command, env=os.environ | (env or {}), check=True, capture_output=True, text=True)
    except FileNotFoundError:
        raise CommandError(f"{program} is not installed. It comes with PostgreSQL's client programs.") from None
    except subprocess.CalledProcessError as error:
        raise CommandError(error.stderr.strip()) from None
