"""One invitation to review for each order. Every buyer is asked, refunded or not, since choosing would skew ratings."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core.signing import Signer
from django.db import transaction
from django.dispatch import receiver
from django.urls import reverse
from django.utils import timezone

from reviews.models import Bar
from shop.models import Order, Product, User
from shop.order_mail import tell_buyer
from shop.signals import housekeeping_due

AFTER_DISPATCH = timedelta(days=7)
AT_ONCE = 500
SALT = "reviews.invitations"


@receiver(housekeeping_due)
def invite_buyers(**_: Any) -> None:
    due = Order.objects.filter(awaits_invitation=True, shipped_at__lte=timezone.now() - AFTER_DISPATCH)
    # Only a paid order lets its buyer review, so pay on delivery waits for the money.
    for order in due.filter(payment__isnull=False).select_related("customer").order_by("shipped_at")[:AT_ONCE]:
        with transaction.atomic():
            if due.filter(pk=order.pk).update(awaits_invitation=False) and order.customer:
                _invite(order, order.customer)


def _invite(order: Order, buyer: User) -> None:
    if not (buyer.wants_invitations and buyer.is_active) or Bar.objects.filter(customer=buyer).exists():
        return
    bought = Product.objects.filter(pk__in=order.lines.values("product"), is_listed=True)
    if products := list(bought.exclude(pk__in=buyer.reviews.values("product"))):
        url = settings.SITE_URL + reverse("stop_invitations", args=[Signer(salt=SALT).sign(str(buyer.pk))])
        headers = {"List-Unsubscribe": f"<{url}>", "List-Unsubscribe-Post": "List-Unsubscribe=One-Click"}
        tell_buyer(order=order, template="review_invitation", headers=headers, products=products, opt_out_url=url)


def invited_by(token: str) -> int:
    """The id of the customer whose opt-out link holds `token`. Raises BadSignature."""
    return int(Signer(salt=SALT).unsign(token))


def stop_invitations(*, customer_id: int) -> None:
    User.objects.filter(pk=customer_id).update(wants_invitations=False)
