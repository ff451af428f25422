"""Google's product review feed, version 2.3. It is always the whole feed: Google drops a review that is left out."""

import re
from collections.abc import Iterator
from xml.sax.saxutils import escape

from django.conf import settings
from django.urls import reverse

from reviews.models import Review, State
from transfer.exports.reading import by_id

VERSION = "2.3"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def feed() -> Iterator[str]:
    """The published reviews of listed products. Google requires stars and words, and takes none from staff.

    It takes an incentivised review only with a tag that this version lacks, so those are left out too.
    """
    reviews = (
        Review.objects.filter(state=State.PUBLISHED, product__is_listed=True, stars__isnull=False)
        .filter(is_by_staff=False, is_incentivised=False)
        .select_related("author")
        .prefetch_related("product__variants")
    )
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n<feed><version>{VERSION}</version>'
    yield f"<publisher><name>{_text(settings.SHOP_NAME)}</name></publisher>\n"
    entries = filter(None, map(_entry, by_id(reviews)))
    if first := next(entries, None):  # the schema allows no empty list
        yield f"<reviews>\n{first}"
        yield from entries
        yield "</reviews>"
    yield "</feed>\n"


def _entry(review: Review) -> str:
    if not (content := _text(review.text) or _text(review.title)):
        return ""
    name = _element("name", review.author.display_name) or '<name is_anonymous="true">Anonymous</name>'
    product = review.product
    skus = "".join(_element("sku", variant.sku) for variant in product.variants.all())
    return (
        f"<review><review_id>{review.pk}</review_id>"
        f"<reviewer>{name}<reviewer_id>{review.author_id}</reviewer_id></reviewer>"
        f"<review_timestamp>{review.created_at.isoformat(timespec='seconds')}</review_timestamp>"
        f"{_element('title', review.title)}<content>{content}</content>"
        f'<review_url type="singleton">{_text(settings.SITE_URL + reverse("review", args=[review.pk]))}</review_url>'
        f'<ratings><overall min="1" max="5">{review.stars}</overall></ratings>'
        f"<products><product>{skus and f'<product_ids><skus>{skus}</skus></product_ids>'}"
        f"{_element('product_name', product.name)}"
        f"{_element('product_url', settings.SITE_URL + product.get_absolute_url())}</product></products></review>\n"
    )


def _text(words: str) -> str:
    return escape(_NOT_XML.sub(" ", words).strip())


def _element(name: str, words: str) -> str:
    return f"<{name}>{text}</{name}>" if (text := _text(words)) else ""
