"""Which sellers wait for a moderator, and what a moderator decides. Only a person suspends a seller."""

from hashlib import sha256

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Max

from fraud.models.sellers import SellerCase, SellerDecision
from fraud.sellers.photos import queue_photo_check
from reviews.moderation import Conflict
from shop.catalogue import set_seller_suspended
from shop.models import Seller, User

Action = SellerDecision.Action


def stamp_of(case: SellerCase) -> str:
    """Changes with every decision and all new evidence. A moderator's form carries it, so a stale one is refused."""
    latest = case.seller.decisions.aggregate(pk=Max("pk"))["pk"]
    return sha256(repr((latest, case.signs)).encode()).hexdigest()[:16]


def case_of(seller: Seller) -> SellerCase:
    return SellerCase.objects.filter(seller=seller).select_related("seller").first() or SellerCase(seller=seller)


@transaction.atomic
def decide_seller(*, seller_id: int, moderator: User, action: str, stamp: str) -> SellerDecision:
    if not moderator.has_perm("reviews.moderate"):
        raise PermissionDenied
    if action not in Action.values:
        raise ValidationError("Choose to clear, suspend or reinstate the seller.")
    seller = Seller.objects.select_for_update().get(pk=seller_id)
    case = case_of(seller)
    if stamp != stamp_of(case):
        raise Conflict("This seller has been decided, or has new evidence, since you opened the page.")
    if seller.is_suspended != (action == Action.REINSTATE):
        raise Conflict(f"This seller is {'already' if seller.is_suspended else 'not'} suspended.")
    if action != Action.CLEAR:
        set_seller_suspended(seller=seller, suspended=action == Action.SUSPEND)
    if action == Action.REINSTATE:
        seller.photos.filter(picture=None).delete()
    SellerCase.objects.filter(seller=seller).update(is_queued=False)
    queue_photo_check()
    return seller.decisions.create(moderator=moderator, action=action, signs=case.signs)


@transaction.atomic
def file_case(*, case: SellerCase) -> None:
    """Store what was found, and queue the seller if a moderator has not already excused all of it."""
    if seller := Seller.objects.select_for_update().filter(pk=case.seller_id).first():
        excused = seller.decisions.exclude(action=Action.SUSPEND).values_list("signs", flat=True)
        case.is_queued = not seller.is_suspended and bool(set(case.signs).difference(*excused))
        case.save()


def seller_labels() -> dict[int, bool]:
    """Whether each decided seller sells counterfeits. What a model found is never a label."""
    labels = dict.fromkeys(SellerDecision.objects.values_list("seller", flat=True), False)
    return labels | dict.fromkeys(Seller.objects.filter(is_suspended=True).values_list("pk", flat=True), True)
