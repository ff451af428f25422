"""Who can read which review: anyone a published one, and its author one in any state."""

from django.db.models import QuerySet

from reviews.models import Rating, Review, State
from shop.models import Product, User


def published_reviews(product: Product) -> QuerySet[Review]:
    """Most helpful first."""
    reviews = Review.objects.filter(product=product, state=State.PUBLISHED)
    reviews = reviews.order_by("is_low_information", "-helpful_votes", "-created_at", "-id")
    shown = ["stars", "title", "text", "created_at", "edited_at", "order_id", "author__display_name"]
    return reviews.select_related("author").only(*shown)


def reviews_by(author: User) -> QuerySet[Review]:
    return Review.objects.filter(author=author).exclude(state=State.DELETED).select_related("decision")


def rating_of(product: Product) -> Rating:
    """The product's totals, which have no row until a review is published."""
    return getattr(product, "rating", None) or Rating()
