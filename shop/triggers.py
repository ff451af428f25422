"""The search index and `Product.lowest_price`. The database keeps both, so no way of writing can leave them stale."""

from typing import Any

from django.db import connections, transaction

ALL_TEXT = "name || ' ' || description"


def folded(text: str) -> str:
    """PostgreSQL's SQL for `text` without accents."""
    return rf"regexp_replace(normalize({text}, NFD), '[\u0300-\u036f]', '', 'g')"


def vector_of(text: str) -> str:
    # Left with punctuation, the parser takes "salt/pepper" for a path and "1.5" for one word.
    return f"to_tsvector('simple', regexp_replace({folded(text)}, '[[:punct:]]', ' ', 'g'))"


_LOWEST = "(SELECT min(price) FROM shop_variant WHERE product_id = shop_product.id)"
_REPRICE = f"UPDATE shop_product SET lowest_price = {_LOWEST}"
_INDEX = "INSERT INTO shop_search (rowid, name, description) VALUES (new.id, new.name, new.description);"
_UNINDEX = "DELETE FROM shop_search WHERE rowid = old.id;"

SQLITE_TRIGGERS = {
    "product_added": ("INSERT ON shop_product", f"{_INDEX} {_REPRICE} WHERE id = new.id;"),
    "product_reworded": ("UPDATE OF name, description ON shop_product", _UNINDEX + _INDEX),
    "product_deleted": ("DELETE ON shop_product", _UNINDEX),
    "product_saved": ("UPDATE OF lowest_price ON shop_product", f"{_REPRICE} WHERE id = new.id;"),
    "variant_added": ("INSERT ON shop_variant", f"{_REPRICE} WHERE id = new.product_id;"),
    "variant_changed": (
        "UPDATE OF price, product_id ON shop_variant",
        f"{_REPRICE} WHERE id IN (old.product_id, new.product_id);",
    ),
    "variant_deleted": ("DELETE ON shop_variant", f"{_REPRICE} WHERE id = old.product_id;"),
}

SQLITE = [
    "DROP TABLE IF EXISTS shop_search",
    "CREATE VIRTUAL TABLE shop_search USING fts5(name, description, tokenize='unicode61 remove_diacritics 2')",
    "INSERT INTO shop_search (rowid, name, description) SELECT id, name, description FROM shop_product",
    _REPRICE,
    *(
        f"CREATE TRIGGER IF NOT EXISTS {name} AFTER {event} BEGIN {body} END"
        for name, (event, body) in SQLITE_TRIGGERS.items()
    ),
]

POSTGRESQL = [
    f"CREATE INDEX IF NOT EXISTS search_names ON shop_product USING gin ({vector_of('name')}) WITH (fastupdate = off)",
    f"CREATE INDEX IF NOT EXISTS search_text ON shop_product USING gin ({vector_of(ALL_TEXT)}) WITH (fastupdate = off)",
    # A variant only touches its product. The price is then read under the product's lock, so it sees a rival's change.
    """CREATE OR REPLACE FUNCTION shop_reprice() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        IF TG_TABLE_NAME = 'shop_product' THEN
            NEW.lowest_price := (SELECT min(price) FROM shop_variant WHERE product_id = NEW.id);
        ELSE
            UPDATE shop_product SET lowest_price = NULL WHERE id IN (OLD.product_id, NEW.product_id);
        END IF;
        RETURN NEW;
    END $$""",
    """CREATE OR REPLACE TRIGGER product_saved BEFORE INSERT OR UPDATE OF lowest_price ON shop_product
        FOR EACH ROW EXECUTE FUNCTION shop_reprice()""",
    """CREATE OR REPLACE TRIGGER variant_changed AFTER INSERT OR DELETE OR UPDATE OF price, product_id ON shop_variant
        FOR EACH ROW EXECUTE FUNCTION shop_reprice()""",
]


def suspend(*, using: str, plan: list[Any], **_: Any) -> None:
    """SQLite alters a table by replacing it, which it refuses to do while another table's trigger names it."""
    if plan and connections[using].vendor == "sqlite":
        execute(using, [f"DROP TRIGGER IF EXISTS {name}" for name in SQLITE_TRIGGERS])


def install(*, using: str, **_: Any) -> None:
    connection = connections[using]
    if "shop_product" not in connection.introspection.table_names():
        return
    if connection.vendor != "sqlite":
        execute(using, POSTGRESQL)
    elif not sqlite_triggers(using).issuperset(SQLITE_TRIGGERS):
        execute(using, SQLITE)


def sqlite_triggers(using: str) -> set[str]:
    with connections[using].cursor() as cursor:
        return {name for (name,) in cursor.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'")}


def execute(using: str, statements: list[str]) -> None:
    with transaction.atomic(using), connections[using].cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)
