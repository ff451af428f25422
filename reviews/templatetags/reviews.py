from typing import Any

from django import template
from django.conf import settings
from django.utils.html import format_html

from reviews.reading import published_reviews, rating_of, reviews_by
from shop.models import Product

register = template.Library()

ON_PRODUCT_PAGE = 6


@register.inclusion_tag("reviews/section.html", takes_context=True)
def review_section(context: template.Context, product: Product) -> dict[str, Any]:
    user, rating = context["user"], rating_of(product)
    own = next(iter(reviews_by(user).filter(product=product)), None) if user.is_authenticated else None
    first = published_reviews(product)[:ON_PRODUCT_PAGE]
    return {
        "product": product,
        "rating": rating,
        "own": own,
        "reviews": [review for review in first if review != own],
        "has_more": rating.reviews > ON_PRODUCT_PAGE,
    }


@register.simple_tag
def only_buyers_review() -> bool:
    return not settings.REVIEWS_FROM_NON_BUYERS


@register.filter
def stars(value: float | None) -> str:
    """Five stars, filled to the nearest half."""
    if not value:
        return ""
    markup = '<span class="stars" data-halves="{}" role="img" aria-label="{} out of 5 stars"></span>'
    return format_html(markup, int(value * 2 + 0.5), f"{round(value, 1):g}")


@register.filter
def rating_line(product: Product) -> str:
    """Stars, average and number of ratings. Load the product with `select_related("rating")`."""
    rating = rating_of(product)
    if (average := rating.average) is None:
        return format_html('<span class="rating">{}</span>', "No ratings yet")
    markup = (
        '<span class="rating">{} <b aria-hidden="true">{}</b> '
        '<span>({}<span class="sr-only"> ratings</span>)</span></span>'
    )
    return format_html(markup, stars(average), f"{average:.1f}", f"{rating.count:,}")
