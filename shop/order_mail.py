from typing import Any

from django.conf import settings

from shop.mail import queue_mail
from shop.models import Order


def tell_buyer(
    *, order: Order, template: str, event: object = "", headers: dict[str, str] | None = None, **context: Any
) -> None:
    """Send each template once for an order, or once for each `event`. Imported orders are history, and get no mail."""
    if order.customer and not order.imported_id:
        context |= {"order": order, "bank_details": settings.BANK_DETAILS}
        queue_mail(
            key=f"{template} {order.pk} {event}".strip(),
            to=order.customer,
            template=template,
            context=context,
            headers=headers,
        )
