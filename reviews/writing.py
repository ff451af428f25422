"""What an author can do: post, edit and delete their own review."""

from django.conf import settings
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import IntegrityError, transaction
from django.utils import timezone

from reviews.identity import address_hash, keyed_hash, network_hash
from reviews.models import Appeal, Bar, Reply, Review, Revision, State
from reviews.signals import review_written
from reviews.states import locked, move
from shop.models import Order, Product, User


class ReviewRefused(PermissionDenied):
    """The message says why, in words for the customer."""


def paid_order(*, customer: User, product: Product) -> Order | None:
    """The first order in which the customer paid for the product."""
    return Order.objects.filter(customer=customer, lines__product=product, payment__isnull=False).order_by("pk").first()


def check_not_barred(customer: User) -> None:
    if Bar.objects.filter(customer=customer).exists():
        raise ReviewRefused("A moderator has barred this account from reviewing.")


def check_may_review(*, author: User, product: Product) -> Order | None:
    """Return the order that verifies the author's review, if any. Raises ReviewRefused."""
    check_not_barred(author)
    order = paid_order(customer=author, product=product)
    if order is None and not settings.REVIEWS_FROM_NON_BUYERS:
        raise ReviewRefused("Only customers who have paid for this product can review it.")
    return order


@transaction.atomic
def submit_review(
    *,
    author: User,
    product: Product,
    stars: int,
    title: str = "",
    text: str = "",
    is_incentivised: bool = False,
    ip: str = "",
    device: str = "",
) -> Review:
    order = check_may_review(author=author, product=product)
    # A deleted review keeps its row, so that deleting and posting again cannot shake off a decision.
    review = Review.objects.select_for_update().filter(author=author, product=product, state=State.DELETED).first()
    review = review or Review(author=author, product=product, revision=0)
    if review.imported_from:  # its `imported_id` stays, so that another import does not bring the old words back
        review.imported_from, review.is_undated, review.created_at = "", False, timezone.now()
    review.is_incentivised = is_incentivised or bool(order and order.is_gift)
    _note_origin(review, author, order, ip=ip, device=device)
    try:
        return _revise(review, stars=stars, title=title, text=text)
    except IntegrityError:
        raise ReviewRefused("You have already reviewed this product. You can edit that review.") from None


@transaction.atomic
def edit_review(
    *,
    review: Review,
    author: User,
    stars: int,
    title: str = "",
    text: str = "",
    is_incentivised: bool = False,
    ip: str = "",
    device: str = "",
) -> Review:
    review = _own(review, author)
    order = check_may_review(author=author, product=review.product)
    is_incentivised = is_incentivised or bool(order and order.is_gift)
    if (stars, title, text, is_incentivised) == (review.stars, review.title, review.text, review.is_incentivised):
        return review
    review.is_incentivised = is_incentivised
    _note_origin(review, author, order, ip=ip, device=device)
    move(review, State.PENDING)
    return _revise(review, stars=stars, title=title, text=text)


@transaction.atomic
def delete_review(*, review: Review, author: User) -> None:
    """Take the review down and erase its words, in every revision."""
    review = _own(review, author)
    move(review, State.DELETED)
    Review.objects.filter(pk=review.pk).update(title="", text="")
    review.revisions.update(title="", text="")
    Appeal.objects.filter(review=review).update(message="")
    Reply.objects.filter(review=review).delete()
    review_written.send(Review, review_id=review.pk)


def _own(review: Review, author: User) -> Review:
    review = locked(review.pk)
    if review.author_id != author.pk:
        raise ReviewRefused("Only its author can change a review.")
    if review.state == State.DELETED:
        raise ReviewRefused("This review has been deleted.")
    return review


def _note_origin(review: Review, author: User, order: Order | None, *, ip: str, device: str) -> None:
    """What is known is kept, so that writing again from somewhere else cannot shake off a shared network or device."""
    if order:
        review.order, review.address = order, address_hash(order)
    review.is_by_staff = review.is_by_staff or author.is_staff
    review.network = review.network or network_hash(ip)
    review.device = review.device or keyed_hash("device", device)


def _revise(review: Review, *, stars: int, title: str, text: str) -> Review:
    if stars not in range(1, 6):
        raise ValidationError("Choose from one to five stars.")
    for name, words in (("title", title), ("text", text)):
        limit = getattr(Review, name).field.max_length
        if len(words) > limit:
            raise ValidationError(f"The {name} can be at most {limit:,} characters long.")
    if review.pk:
        review.edited_at = timezone.now()
    review.stars, review.title, review.text = stars, title, text
    review.state, review.revision = State.PENDING, review.revision + 1
    review.save()
    Revision.objects.create(review=review, number=review.revision, stars=stars, title=title, text=text)
    review_written.send(Review, review_id=review.pk)
    return review
