"""Who can read which review: anyone a published one, and its author one in any state."""

from django.contrib.auth.models import AnonymousUser
from django.core.cache import cache
from django.db.models import F, FilteredRelation, Q, QuerySet, Sum

from reviews.models import Rating, Review, State
from shop.models import Product, User

MOST_HELPFUL = ("is_low_information", "-helpful_votes", "-created_at", "-id")
COUNTS_KEPT = 60  # seconds

# These are built once, since putting a query together costs more than running it.
PUBLISHED = Review.objects.filter(state=State.PUBLISHED)
SHOWN = PUBLISHED.annotate(author_name=F("author__display_name"), reply_text=F("reply__text")).only(
    "product_id",
    "author_id",
    "order_id",
    "stars",
    "title",
    "text",
    "created_at",
    "edited_at",
    "is_incentivised",
    "is_by_staff",
    "imported_from",
    "helpful_votes",
    "unhelpful_votes",
)
_WITH_STANDING = (
    Review.objects.exclude(state=State.DELETED)
    .select_related("decision__previous")
    .annotate(appeal=FilteredRelation("appeals", condition=Q(appeals__revision=F("revision"))))
    .annotate(
        appealed_at=F("appeal__created_at"), appeal_outcome=F("appeal__answer__action"), reply_text=F("reply__text")
    )
)


def published_reviews(product: Product) -> QuerySet[Review]:
    """Most helpful first."""
    return SHOWN.filter(product=product).order_by(*MOST_HELPFUL)


def as_seen_by(reader: User | AnonymousUser, reviews: QuerySet[Review]) -> QuerySet[Review]:
    """Adds the reader's own vote and report to each review, in the same query."""
    if not reader.is_authenticated:
        return reviews
    return reviews.annotate(
        vote=FilteredRelation("votes", condition=Q(votes__voter=reader.pk)),
        report=FilteredRelation("reports", condition=Q(reports__reporter=reader.pk)),
    ).annotate(found_helpful=F("vote__is_helpful"), reported_at=F("report__created_at"))


def reviews_by(author: User) -> QuerySet[Review]:
    """Each comes with the decision that stands, and the appeal for its current wording."""
    return _WITH_STANDING.filter(author=author)


def rating_of(product: Product) -> Rating:
    """The product's totals, which have no row until a review is published."""
    return getattr(product, "rating", None) or Rating()


def shop_counts() -> dict[str, int]:
    """Published reviews come from the stored totals. The others are counted in the index on state."""
    counts = cache.get("review-counts")
    if counts is None:
        counts = {state.value: Review.objects.filter(state=state).count() for state in (State.HELD, State.REJECTED)}
        counts |= Rating.objects.aggregate(published=Sum("reviews", default=0))
        cache.set("review-counts", counts, COUNTS_KEPT)
    return counts
