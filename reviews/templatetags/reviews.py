import json
from functools import lru_cache
from typing import Any

from django import template
from django.conf import settings
from django.template.defaultfilters import floatformat
from django.utils.html import format_html
from django.utils.safestring import mark_safe

from reviews.listing import SORTS
from reviews.models import Review, State
from reviews.reading import as_seen_by, published_reviews, rating_of, reviews_by
from reviews.structured_data import describe_product
from shop.models import Picture, Product, Variant

register = template.Library()

ON_PRODUCT_PAGE = 6
SCRIPT_ESCAPES = {ord(character): f"\\u{ord(character):04x}" for character in "<>&"}


@register.inclusion_tag("reviews/section.html", takes_context=True)
def review_section(
    context: template.Context, product: Product, variants: list[Variant], pictures: list[Picture]
) -> dict[str, Any]:
    user, rating = context["user"], rating_of(product)
    own = next(iter(reviews_by(user).filter(product=product)), None) if user.is_authenticated else None
    reviews = [review for review in as_seen_by(user, published_reviews(product))[:ON_PRODUCT_PAGE] if review != own]
    return {
        "request": context["request"],
        "user": user,
        "product": product,
        "rating": rating,
        "own": own,
        "reviews": reviews,
        "sorts": SORTS,
        "has_more": rating.reviews > ON_PRODUCT_PAGE,
        "structured_data": describe_product(product, variants=variants, pictures=pictures, reviews=reviews),
    }


@register.filter
def json_ld(data: dict[str, Any]) -> str:
    """Django's `json_script` escapes in the same way, but its type cannot be changed."""
    escaped = json.dumps(data, ensure_ascii=False).translate(SCRIPT_ESCAPES)
    return mark_safe(f'<script type="application/ld+json">{escaped}</script>')


@register.filter
def votes_for(review: Review) -> int:
    return review.helpful_votes + review.unhelpful_votes


@register.filter
def can_appeal(review: Any) -> bool:
    """The review comes from `reviews_by`."""
    return review.state in (State.HELD, State.REJECTED) and not review.appealed_at


@register.simple_tag
def only_buyers_review() -> bool:
    return not settings.REVIEWS_FROM_NON_BUYERS


@register.filter
@lru_cache(maxsize=1_000)
def stars(value: float | None) -> str:
    """Five stars, filled to the nearest half."""
    if not value:
        return ""
    markup = '<span class="stars" data-halves="{}" role="img" aria-label="{} out of 5 stars"></span>'
    return format_html(markup, int(value * 2 + 0.5), floatformat(value, -1))


@register.filter
def rating_line(product: Product) -> str:
    """Stars, average and number of ratings. Load the product with `select_related("rating")`."""
    rating = rating_of(product)
    return _rating_line(rating.average, rating.count)


@lru_cache(maxsize=10_000)  # writing these takes an eighth of a list page's time
def _rating_line(average: float | None, count: int) -> str:
    if average is None:
        return format_html('<span class="rating">{}</span>', "No ratings yet")
    markup = (
        '<span class="rating">{} <b aria-hidden="true">{}</b> '
        '<span>({}<span class="sr-only"> ratings</span>)</span></span>'
    )
    return format_html(markup, stars(average), floatformat(average, 1), f"{count:,}")
