"""Clearing away what has been abandoned."""

from datetime import timedelta

from django.conf import settings
from django.core.management import call_command
from django.db import transaction
from django.utils import timezone

from shop.models import Cart, Order, PaymentMethod
from shop.models.orders import TIME_TO_TRANSFER
from shop.payments import cancel_order

AT_ONCE = 500  # of each kind in a run, so that a backlog never holds the database for long


def expire_transfers() -> None:
    overdue = Order.objects.filter(
        status=Order.Status.AWAITING_PAYMENT,
        payment_method=PaymentMethod.BANK_TRANSFER,
        # The customer was told a date, and has all of that day.
        placed_at__lt=timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0) - TIME_TO_TRANSFER,
        imported_id="",
    )
    for pk in list(overdue.values_list("pk", flat=True)[:AT_ONCE]):
        with transaction.atomic():
            if order := overdue.filter(pk=pk).select_for_update(no_key=True).first():
                cancel_order(order=order)


def forget_visitors() -> None:
    """A visitor's cart is found only through their session, so it need not outlast one."""
    since = timezone.now() - timedelta(seconds=settings.SESSION_COOKIE_AGE)
    old = Cart.objects.filter(customer=None, changed_at__lt=since)
    old.filter(pk__in=list(old.values_list("pk", flat=True)[:AT_ONCE])).delete()
    call_command("clearsessions")
