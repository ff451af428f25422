"""Fills an empty database with a simulated shop: DATA_DIR=FOLDER python -m tests.benchmarks.shops small|large|peer

Product 1 has the most reviews, and product 2 has 50. Every review has a paid order and a verdict, and the reviews span
two years. The queues are as long in every shop. Only the newest reviews go through the scorer: the rest have made-up
verdicts and 2 fingerprints instead of 16, which keeps the build short.
"""

import os
import random
import sys
import time
from contextlib import contextmanager
from typing import NamedTuple

import django


class Shape(NamedTuple):
    reviews: int
    products: int
    customers: int
    on_first_product: int


SHAPES = {
    "small": Shape(10_000, 500, 2_000, 1_000),
    "large": Shape(1_000_000, 50_000, 200_000, 100_000),
    "peer": Shape(15_000, 2_000, 5_000, 5_000),
}
ADMIN = "admin@example.com"
SCORED, RECENT, CAMPAIGN = 50, 6_000, 500  # the newest reviews: really scored, partly queued, and in one group
NOUNS = "teapot lantern stool shelf radio whisk coat satchel compass clock rug vase pan scarf purse easel".split()
NOUNS += "hammock trowel flask tray".split()
KINDS = "amber slate ivory copper birch folding sturdy plain tall round".split()
WORDS = """it came on time and does the job well though the lid was stiff at first we use it most days my sister liked
the colour handle feels light sturdy enough for a small kitchen after three months no marks easy to clean price seemed
fair box had a dent instructions were thin smaller than expected but neat""".split()


def run(sql, params=()):
    with django.db.connection.cursor() as cursor:
        cursor.execute(sql.replace(" % ", " %% "), params)
        return cursor.fetchall() if cursor.description else None


def is_sqlite():
    return django.db.connection.vendor == "sqlite"


def ago(seconds):
    moment = f"{int(time.time())} - ({seconds})"
    return f"datetime({moment}, 'unixepoch')" if is_sqlite() else f"to_timestamp({moment})"


def uuid(number):
    return f"printf('%%032x', {number})" if is_sqlite() else f"lpad(to_hex({number}), 32, '0')::uuid"


def numbers(count):
    rows = f"WITH RECURSIVE s(n) AS (SELECT CAST(1 AS bigint) UNION ALL SELECT n + 1 FROM s WHERE n < {count})"
    return f"({rows} SELECT n FROM s) AS numbers"


def phrase(number):
    return f"(SELECT words FROM phrases WHERE phrases.id = {number})"


def prose(parts):
    return " || '. ' || ".join(phrase(f"n % {prime}") for prime in (997, 991, 983, 977)[:parts])


@contextmanager
def unindexed(table):
    """Sorting once is much quicker than keeping a dozen indexes in order."""
    if is_sqlite():
        indexes = run(
            "SELECT name, sql FROM sqlite_master WHERE type = 'index' AND tbl_name = %s AND sql > ''", [table]
        )
    else:
        plain = "indexdef NOT LIKE 'CREATE UNIQUE%%'"
        indexes = run(f"SELECT indexname, indexdef FROM pg_indexes WHERE tablename = %s AND {plain}", [table])
    for name, _ in indexes:
        run(f'DROP INDEX "{name}"')
    yield
    for _, sql in indexes:
        run(sql)


def fill(label, source, **columns):
    """One row of the model for each row of `source`. A column with no SQL given takes its default."""
    print(f"  {label}", file=sys.stderr)
    meta, defaults = django.apps.apps.get_model(label)._meta, []
    for field in meta.concrete_fields:
        if field.column not in columns and not field.primary_key and not field.generated:
            columns[field.column] = "%s"
            defaults.append(field.get_db_prep_save(field.get_default(), django.db.connection))
    names = ", ".join(f'"{name}"' for name in columns)
    insert = f"INSERT INTO {meta.db_table} ({names}) SELECT {', '.join(map(str, columns.values()))} FROM {source}"
    if label in ("shop.Product", "shop.Variant"):  # their triggers need the indexes
        run(insert, defaults)
        return
    with unindexed(meta.db_table):
        run(insert, defaults)


def add_catalogue(shape):
    draw = random.Random(1)
    run("CREATE TEMP TABLE phrases (id integer PRIMARY KEY, words text)")
    texts = [" ".join(draw.choices(WORDS, k=15)).capitalize() for _ in range(1_000)]
    texts += [f"{kind.title()} {noun}" for kind in KINDS for noun in NOUNS] + [f"{noun.title()}s" for noun in NOUNS]
    for row in enumerate(texts):
        run("INSERT INTO phrases VALUES (%s, %s)", row)
    products, sellers = numbers(shape.products), shape.products // 100
    fill("shop.Category", numbers(20), name=phrase("1199 + n"), slug="'category-' || n")
    fill("shop.Seller", numbers(sellers), name="'Seller ' || n", slug="'seller-' || n")
    fill(
        "shop.Product",
        products,
        seller_id=f"n / 7 % {sellers} + 1",
        category_id="(n - 1) % 20 + 1",
        name=phrase("1000 + (n - 1) % 200") + " || ' ' || n",
        slug="'product-' || n",
        description=prose(4),
        created_at=ago("70000000 - n"),
    )
    fill("shop.Variant", products, product_id="n", sku="'SKU' || n", price="2 + n * 37 % 199", stock=100_000)
    fill("shop.Picture", products, product_id="n", image="'products/' || n || '.webp'")
    fill("shop.ShippingMethod", numbers(1), name="'Standard'", price=4)


def plan_reviews(shape):
    """Multiplying by a prime shuffles the slots, so each product's reviews are spread through time."""
    total, first = shape.reviews, shape.on_first_product
    waits = f"n > {total - RECENT} AND n <= {total - SCORED}"
    run(f"""CREATE TEMP TABLE plan AS SELECT n,
        CASE WHEN slot < {first} THEN 1 WHEN slot < {first + 50} THEN 2 ELSE 3 + slot % {shape.products - 2} END
            AS item,
        slot % {shape.customers} + 1 AS customer,
        CASE WHEN n % 13 < 3 THEN n % 13 + 1 WHEN n % 13 < 7 THEN 4 ELSE 5 END AS stars,
        ({total} - n) * {730 * 86_400} / {total} + 600 AS age,
        CASE WHEN n > {total - SCORED} THEN 'pending' WHEN {waits} AND n % 11 = 0 THEN 'held'
            WHEN n % 11 = 1 AND n % 9 = 0 THEN 'rejected' ELSE 'published' END AS state,
        CASE WHEN NOT ({waits}) THEN '' WHEN n % 11 = 0 THEN 'held' WHEN n % 33 = 2 THEN 'second_look'
            WHEN n % 33 = 3 THEN 'spot_check' ELSE '' END AS queue,
        CASE WHEN n % 11 = 1 AND n % 3 = 0 AND n <= {total - SCORED} THEN n END AS decision
        FROM (SELECT n, n * 7919 % {total} AS slot FROM {numbers(total)}) AS slots""")


def add_orders(shape):
    person = {"email": "'customer' || n || '@example.com'", "display_name": "'Customer ' || n", "location": "'GB'"}
    joined = ago("65000000 + n * 7919 % 30000000")
    fill("shop.User", numbers(shape.customers), **person, password="'!'", joined_at=joined, email_confirmed_at=joined)
    price, placed = "2 + item * 37 % 199", ago("age + 400000 + n * 7919 % 900000")
    order = {"status": "'shipped'", "payment_method": "'bank_transfer'", "currency": "'USD'", "total": price}
    order |= {"recipient": "'Customer ' || customer", "street": "customer || ' Test Street'", "city": "'Testville'"}
    order |= {"country": "'GB'", "placed_at": placed, "shipped_at": placed}
    fill("shop.Order", "plan", id="n", customer_id="customer", checkout_token=uuid("n"), **order)
    line = {"product_id": "item", "variant_id": "item", "seller_id": f"item / 7 % {shape.products // 100} + 1"}
    fill("shop.OrderLine", "plan", order_id="n", **line, product_name="'Item ' || item", unit_price=price, quantity=1)
    fill("shop.Payment", "plan", order_id="n", amount=price, paid_at=placed)


def add_reviews(shape, moderator):
    from reviews.privacy import IDENTIFIERS

    words = {"stars": "stars", "title": f"substr({phrase('n % 971')}, 1, 24)", "text": prose(3)}
    review = {"product_id": "item", "author_id": "customer", "order_id": "n", "created_at": ago("age")}
    review |= {"state": "state", "queue": "queue", "queued_at": f"CASE WHEN queue > '' THEN {ago('age')} END"}
    kept = f"age < {django.conf.settings.IDENTIFIER_DAYS * 86_400 + 3_600}"  # and an hour's worth to purge
    review |= {key: f"CASE WHEN {kept} THEN '{key[0]}' || customer ELSE '' END" for key in IDENTIFIERS}
    fill("reviews.Review", "plan", id="n", decision_id="decision", **review, **words)
    fill("reviews.Revision", "plan", review_id="n", number=1, created_at=ago("age"), **words)
    fill(
        "reviews.Decision",
        "plan WHERE decision > 0",
        id="n",
        review_id="n",
        revision=1,
        moderator_id=moderator.pk,
        action="CASE state WHEN 'rejected' THEN 'reject' ELSE 'approve' END",
        reason="CASE state WHEN 'rejected' THEN 'fake' ELSE '' END",
        created_at=ago("age - 300"),
        batch=uuid("n"),
        from_state="'held'",
        from_queue="'held'",
        from_queued_at=ago("age"),
    )
    stars = {f"stars_{n}": f"count(*) FILTER (WHERE stars = {n})" for n in range(1, 6)}
    fill(
        "reviews.Rating", "plan WHERE state = 'published' GROUP BY item", product_id="item", reviews="count(*)", **stars
    )


def add_verdicts(shape):
    scored = "plan WHERE state <> 'pending'"
    chance = "CASE WHEN queue IN ('held', 'second_look') OR decision > 0 THEN 0.5 ELSE 0 END + n % 47 / 100.0"
    verdict = {
        "revision": 1,
        "created_at": ago("age"),
        "model_version": "'shipped'",
        "base": -2,
        "measurements": "'{}'",
    }
    verdict |= dict.fromkeys(["evidence", "reasons", "flags"], "'[]'")
    fill("fraud.Verdict", scored, id="n", review_id="n", probability=chance, **verdict)
    fill("fraud.Assessment", scored, review_id="n", verdict_id="n", probability=chance)
    bands = "plan CROSS JOIN (SELECT 1 AS band UNION SELECT 2) AS bands WHERE state <> 'pending'"
    fill(
        "fraud.Fingerprint", bands, review_id="n", key="(n * 2 + band) * 2654435761 % 4294967291", written_at=ago("age")
    )


def lend_real_evidence(shape):
    """The reviews that moderators open, and that a refit reads, get what the scorer found on the newest."""
    lender = f"FROM fraud_verdict AS lender WHERE lender.review_id = {shape.reviews} - fraud_verdict.id % {SCORED}"
    for column, rows in (("measurements", "queue > '' OR decision > 0"), ("evidence", "queue > ''")):
        chosen = f"id IN (SELECT n FROM plan WHERE {rows})"
        run(f"UPDATE fraud_verdict SET {column} = (SELECT {column} {lender} LIMIT 1) WHERE {chosen}")


def build(shape):
    from django.core.management import call_command
    from django.core.management.color import no_style

    from fraud.models import Group, Membership
    from fraud.scoring.reviews import score_pending
    from reviews.models import Review
    from shop.models import User

    connection = django.db.connection
    call_command("migrate", verbosity=0)
    if User.objects.exists():
        sys.exit("This database is in use. A simulated shop needs an empty one.")
    add_catalogue(shape)
    plan_reviews(shape)
    # Rows are added a table at a time, so references are not checked.
    if is_sqlite():
        for pragma in ("foreign_keys = OFF", "journal_mode = OFF", "synchronous = OFF", "cache_size = -1000000"):
            run(f"PRAGMA {pragma}")
    else:
        run("SET session_replication_role = replica; SET maintenance_work_mem = '512MB'")
    add_orders(shape)
    add_reviews(shape, User.objects.create_superuser(ADMIN, display_name="Admin"))
    add_verdicts(shape)
    for sql in connection.ops.sequence_reset_sql(no_style(), django.apps.apps.get_models()):
        run(sql)
    if not is_sqlite():
        run("VACUUM ANALYZE")  # as autovacuum would have
    score_pending()
    lend_real_evidence(shape)
    group = Group.objects.create(kind="burst", evidence=["Simulated."], is_announced=True)
    held = Review.objects.filter(queue="held").order_by("pk")[:CAMPAIGN]
    Membership.objects.bulk_create(Membership(group=group, review=review, part={}) for review in held)
    connection.close()


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "shop.project.settings")
    django.setup()
    build(SHAPES[sys.argv[1]])
