"""Emails about card money that needs a person's attention. Safe to repeat."""

import logging

from django.conf import settings
from django.urls import reverse

from shop.mail import queue_message
from shop.models import Order, User

logger = logging.getLogger(__name__)


def tell_staff(*, key: str, order: Order, subject: str, body: str) -> None:
    logger.warning("%s: %s", order, body)
    link = settings.SITE_URL + reverse("admin:shop_order_change", args=[order.pk])
    for user in User.objects.filter(is_staff=True, is_active=True):
        if user.has_perm("shop.change_order"):
            queue_message(
                key=f"{key}-{user.pk}",
                to=user.email,
                about=user,
                subject=f"{order}: {subject}",
                body=f"{body}\n\n{link}",
            )


def tell_customer(*, key: str, order: Order, subject: str, body: str) -> None:
    if customer := order.customer:
        queue_message(key=key, to=customer.email, about=customer, subject=f"{order}: {subject}", body=body)
