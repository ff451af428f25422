"""Importing reviews. fraud/files/layouts.py has the layouts."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from datetime import datetime
from hashlib import sha256
from pathlib import Path

from django.utils import timezone

from fraud.files.layouts import CANDOR
from fraud.scoring.imports import score_imported
from reviews.importing import add_imported_reviews
from reviews.models import Reply, Review, State
from shop.models import User
from transfer.customers import Person, accounts_for, stand_in_email
from transfer.importing import BATCH, Options, Summary, all_or_nothing, batches
from transfer.matching import Reference, match_products
from transfer.review_rows import Row, read_rows

Products = dict[Reference, int]
# How a row can be like a stored review of the same product and moment, surest first: the same words from the same
# email, the same words under the same name, or other words from the same email.
BY_EMAIL, BY_NAME, EDITED = range(3)


def import_reviews(path: Path, options: Options) -> Summary:
    with options.step("Reading the file"):
        rows, summary, is_stamped = read_rows(path, options)
    with all_or_nothing(options):
        with options.step("Saving the reviews"):
            ids = _save(rows, summary, is_stamped=is_stamped)
        del rows  # scoring needs the memory
        if ids and (queued := score_imported(ids=ids, step=options.step)):
            summary.notes.append(f"Look fake, and stay visible while they wait for a second look: {queued:,}.")
    return summary


def _save(rows: list[Row], summary: Summary, *, is_stamped: bool) -> list[int]:
    found = match_products((row.product for row in rows), summary)
    products = {reference: product.pk for reference, product in found.items()}
    new = _new_among(_without_repeats(rows, products, summary), products, summary)
    now, source = timezone.now(), "another shop" if summary.layout == CANDOR.name else summary.layout
    people = [
        Person(row.email or stand_in_email(_identity(row, source) or key), row.name, row.created_at or now)
        for key, row in new.items()
    ]
    accounts = accounts_for(people)
    reviews = [
        Review(
            product_id=products[row.product],
            author_id=accounts[person.email],
            stars=row.stars,
            title=row.title,
            text=row.text,
            created_at=person.seen_at,
            state=row.state or State.PUBLISHED,
            is_incentivised=bool(row.is_incentivised),
            is_by_staff=bool(row.is_by_staff),
            network=row.network or "",
            device=row.device or "",
            imported_from=row.imported_from or source,
            imported_id=key,
            is_undated=is_stamped or bool(row.is_undated) or row.created_at is None,
            is_anonymous=bool(row.is_anonymous) or not _identity(row, source),
        )
        for (key, row), person in zip(new.items(), people, strict=True)
    ]
    pairs = list(zip(new.values(), reviews, strict=True))
    replies = [
        Reply(review=review, text=row.reply, created_at=row.replied_at or review.created_at)
        for row, review in pairs
        if row.reply
    ]
    add_imported_reviews(reviews=reviews, replies=replies)
    summary.counts["review"] = len(reviews)
    _take_notes(pairs, summary, is_stamped=is_stamped)
    return [review.pk for review in reviews]


def _identity(row: Row, source: str) -> str:
    """A name alone identifies nobody: many people sign as Anna."""
    return row.email or (row.reviewer_id and f"{source} reviewer {row.reviewer_id} {row.name}")


def _second(moment: datetime | None) -> int | None:
    return int(moment.timestamp()) if moment else None


def _without_repeats(rows: list[Row], products: Products, summary: Summary) -> dict[str, Row]:
    """The rows by digest, taking once what the file says twice."""
    distinct: dict[str, Row] = {}
    repeats = []
    for row in rows:
        who, what = row.email or (row.reviewer_id, row.name), row.review_id or (row.stars, row.title, row.text)
        content = (products[row.product], _second(row.created_at), who, what)
        # Two ratings by nobody in particular can read alike without being one.
        is_bare = not (row.email or row.reviewer_id or row.review_id or row.title or row.text)
        key = _digest(content)
        if key in distinct and (is_bare or (distinct[key].title, distinct[key].text) != (row.title, row.text)):
            key = _digest((content, row.line))
        if key in distinct:
            repeats.append(row.line)
        else:
            distinct[key] = row
    _note(summary, "Repeat an earlier row, and were taken once", repeats)
    return distinct


def _new_among(offered: dict[str, Row], products: Products, summary: Summary) -> dict[str, Row]:
    """The rows that the shop does not have. Each of the shop's reviews accounts for one row at most."""
    new, stored = dict(offered), defaultdict(list)
    fields = "pk imported_id product created_at author__email author__display_name stars title text".split()
    for batch in batches(set(products.values())):
        reviews = Review.objects.filter(product__in=batch).values_list(*fields)
        for pk, key, product, at, email, name, *words in reviews.iterator(BATCH):
            if new.pop(key, None) is None:
                for mark in _marks(product, at, email, name, words):
                    stored[mark].append(pk)
    # An export of this shop has no digests, and a review may have been edited since.
    taken, changed = set(), []
    for likeness in (BY_EMAIL, BY_NAME, EDITED) if stored else ():
        for key, row in list(new.items()):
            if likeness == BY_NAME and row.email:
                continue
            marks = _marks(products[row.product], row.created_at, row.email, row.name, (row.stars, row.title, row.text))
            if pk := next((pk for pk in stored.get(marks[likeness], ()) if pk not in taken), None):
                taken.add(pk)
                del new[key]
                if likeness == EDITED:
                    changed.append(row.line)
    _note(summary, "Read differently in the shop, and were left as they are there", changed)
    if len(offered) > len(new):
        summary.notes.append(f"Already in the shop: {len(offered) - len(new):,}.")
    return new


def _marks(product: int, at: datetime | None, email: str | None, name: str, words: Sequence[Hashable]) -> list[int]:
    """A hash for each likeness."""
    second = _second(at)
    likenesses = (BY_EMAIL, email, *words), (BY_NAME, name, *words), (EDITED, email)
    return [hash((product, second, *likeness)) for likeness in likenesses]


def _digest(content: object) -> str:
    return sha256(repr(content).encode()).hexdigest()[:32]


def _take_notes(pairs: list[tuple[Row, Review]], summary: Summary, *, is_stamped: bool) -> None:
    states = Counter(review.state for _, review in pairs)
    if pairs:
        verified = sum(review.is_verified for _, review in pairs)
        said = ", ".join(f"{states[state]:,} {state}" for state in (State.PUBLISHED, State.HELD, State.REJECTED))
        summary.notes.append(f"As at the source: {said}. Verified by an order here: {verified:,}.")
    if pairs and is_stamped:
        summary.notes.append("Every row has the same date. It is shown, and is not used in scoring.")
    names: dict[int, str] = {}
    for batch in batches({review.author_id for _, review in pairs}):
        names.update(User.objects.filter(pk__in=batch).values_list("pk", "display_name"))
    for what, lines in {
        "Have no date, and are dated today": [row.line for row, _ in pairs if row.created_at is None],
        "Have no rating, and count towards no average": [row.line for row, _ in pairs if row.stars is None],
        "Are by someone who had already reviewed the product, and were kept too": [
            row.line for row, review in pairs if review.repeat
        ],
        "Are shown under the name on their author's account": [
            row.line for row, review in pairs if row.name and row.name != names[review.author_id]
        ],
    }.items():
        _note(summary, what, lines)


def _note(summary: Summary, what: str, lines: list[int]) -> None:
    if lines:
        more = f" and {len(lines) - 10:,} more" if len(lines) > 10 else ""
        summary.notes.append(f"{what}: line{'s' * (len(lines) > 1)} {', '.join(map(str, lines[:10]))}{more}.")
