"""Who may use a discount code, and counting its uses. Cancelling an order gives its use back."""

from decimal import Decimal

from django.conf import settings
from django.db.models import F, QuerySet
from django.db.models.functions import Upper
from django.utils import timezone

from shop.models import Discount, Order, User
from shop.money import rounded


class DiscountRefused(Exception):
    """The message says why, in words for the customer."""


def usable_discount(*, code: str, customer: User, subtotal: Decimal) -> Discount:
    discount, now = _named(code).first(), timezone.now()
    if not discount or (discount.starts_at and now < discount.starts_at):
        raise DiscountRefused("We do not know that code. Please check its spelling.")
    if discount.ends_at and now >= discount.ends_at:
        raise DiscountRefused("That code has expired.")
    if discount.most_uses is not None and discount.uses >= discount.most_uses:
        raise DiscountRefused("That code has been used up.")
    earlier = customer.orders.filter(discount=discount).exclude(status=Order.Status.CANCELLED)
    if discount.once_per_customer and earlier.exists():
        raise DiscountRefused("You have already used that code.")
    if subtotal < discount.minimum:
        least = rounded(discount.minimum, settings.CURRENCY)
        raise DiscountRefused(f"That code needs items worth at least {least} {settings.CURRENCY}.")
    return discount


def lock_discount(*, code: str) -> None:
    """Make other checkouts with this code wait until the transaction ends, so that its limits hold."""
    list(_named(code).select_for_update(no_key=True).values_list("pk"))


def count_use(*, discount: Discount) -> None:
    Discount.objects.filter(pk=discount.pk).update(uses=F("uses") + 1)


def _named(code: str) -> QuerySet[Discount]:
    return Discount.objects.alias(upper=Upper("code")).filter(upper=code.strip().upper())
