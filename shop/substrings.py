"""Finds part of a text without reading every row, for the searches that staff make.

An index of every three characters narrows the rows down, and never changes the result. The database keeps it up to
date: SQLite with FTS5 and triggers, and PostgreSQL with pg_trgm.
"""

import re
from functools import reduce
from operator import or_
from typing import Any

from django.db import connection, connections
from django.db.models import Model, Q
from django.db.models.expressions import RawSQL

from shop.triggers import execute, sqlite_triggers

INDEXED = {
    "shop_order": ["recipient"],
    "shop_product": ["name"],
    "shop_user": ["email", "display_name"],
    "reviews_review": ["title", "text"],
}


def has_part(text: str, *paths: str) -> Q:
    """One of these fields contains `text`, in any case. On its own, this reads every row."""
    if connection.vendor == "sqlite" and any(not c.isascii() and c.swapcase() != c for c in text):
        # SQLite's LIKE knows the cases of A to Z only.
        return reduce(or_, (Q(**{f"{path}__iregex": re.escape(text)}) for path in paths))
    return reduce(or_, (Q(**{f"{path}__icontains": text}) for path in paths))


def candidates(model: type[Model], text: str, *paths: str) -> Q:
    """Every row for which `has_part` holds, and few others. A path is an indexed column, or one relation from one."""
    first, *others = (model._base_manager.filter(_through(model, path, text)).values("pk") for path in paths)
    return Q(pk__in=first.union(*others, all=True) if others else first)


def _through(model: type[Model], path: str, text: str) -> Q:
    relation, _, column = path.rpartition("__")
    if relation:
        related: Any = model._meta.get_field(relation).related_model
        return Q(**{f"{relation}__in": related._base_manager.filter(_through(related, column, text))})
    triples = {text[n : n + 3].replace('"', '""') for n in range(len(text) - 2)}
    if connection.vendor != "sqlite" or not triples:  # PostgreSQL's planner finds the index by itself
        return has_part(text, column)
    index = _index_name(model._meta.db_table, column)
    query = " ".join(f'"{triple}"' for triple in sorted(triples))
    return Q(pk__in=RawSQL(f"SELECT rowid FROM {index} WHERE {index} MATCH %s", [query]))


def install(*, using: str, **_: Any) -> None:
    """Run after `migrate`. SQLite alters a table by replacing it, which loses its triggers."""
    database = connections[using]
    for table in INDEXED.keys() & database.introspection.table_names():
        for column in INDEXED[table]:
            if database.vendor != "sqlite":
                execute(using, _for_postgresql(table, column))
            elif f"{_index_name(table, column)}_added" not in sqlite_triggers(using):
                execute(using, _for_sqlite(table, column))


def _index_name(table: str, column: str) -> str:
    return f"{table}_{column}_parts"


def _for_postgresql(table: str, column: str) -> list[str]:
    # A search reads all entries that wait to be merged, so their list is kept short: 256 kB.
    index = f"gin (upper({column}) gin_trgm_ops) WITH (gin_pending_list_limit = 256)"
    return [
        "CREATE EXTENSION IF NOT EXISTS pg_trgm",
        f"CREATE INDEX IF NOT EXISTS {_index_name(table, column)} ON {table} USING {index}",
    ]


def _for_sqlite(table: str, column: str) -> list[str]:
    index = _index_name(table, column)
    options = f"content={table}, content_rowid=id, tokenize=trigram, detail=none, columnsize=0"
    add = f"INSERT INTO {index} (rowid, {column}) VALUES (new.id, new.{column});"
    remove = f"INSERT INTO {index} ({index}, rowid, {column}) VALUES ('delete', old.id, old.{column});"
    changed = f"UPDATE OF {column} ON {table} WHEN old.{column} IS NOT new.{column}"
    return [
        f"CREATE VIRTUAL TABLE IF NOT EXISTS {index} USING fts5({column}, {options})",
        f"INSERT INTO {index} ({index}) VALUES ('rebuild')",
        f"CREATE TRIGGER {index}_added AFTER INSERT ON {table} BEGIN {add} END",
        f"CREATE TRIGGER {index}_changed AFTER {changed} BEGIN {remove} {add} END",
        f"CREATE TRIGGER {index}_deleted AFTER DELETE ON {table} BEGIN {remove} END",
    ]
