"""Orders under Shopify's column names, with a few more for what those cannot hold: a row for each line."""

import re
from collections.abc import Iterator
from datetime import datetime

from django.db.models import F, Prefetch

from shop.models import Order, OrderLine
from transfer.exports.reading import by_id
from transfer.matching import full_name

OWN_NUMBER = re.compile(r"candor-([0-9]{1,18})")  # of an order that was placed here
ORDER = [
    *("Email", "Customer Name", "Candor Status", "Financial Status", "Fulfillment Status"),
    *("Created at", "Paid at", "Fulfilled at", "Currency", "Subtotal", "Shipping", "Taxes", "Taxes Included", "Total"),
    *("Discount Code", "Discount Amount", "Shipping Method", "Tax 1 Name", "Payment Method", "Payment Reference"),
    *("Refunded Amount", "Refunds", "Tracking"),
    *("Shipping Name", "Shipping Street", "Shipping City", "Shipping Zip", "Shipping Country"),
]
LINE = [f"Lineitem {part}" for part in ("name", "variant", "handle", "sku", "price", "quantity")]


def rows() -> Iterator[list[str]]:
    yield ["Name", *ORDER, *LINE]
    lines = Prefetch("lines", OrderLine.objects.annotate(handle=F("product__slug")))
    orders = Order.objects.select_related("customer", "payment").prefetch_related(lines, "refunds")
    for order in by_id(orders):
        number, about = order.imported_id or f"candor-{order.pk}", _about(order)
        for line in order.lines.all():
            name, handle = full_name(line.product_name, line.variant_name), line.handle  # type: ignore[attr-defined]
            cells = [number, *about, name, line.variant_name, handle, line.sku, line.unit_price, line.quantity]
            yield [cell.isoformat() if isinstance(cell, datetime) else str(cell) for cell in cells]
            about = [""] * len(ORDER)


def _about(order: Order) -> list[object]:
    payment, customer = getattr(order, "payment", None), order.customer
    refunds = sorted(order.refunds.all(), key=lambda refund: refund.pk)
    if not payment:
        financial = "voided" if order.status == Order.Status.CANCELLED else "pending"
    else:
        financial = "paid" if not refunds else "partially_refunded" if order.refundable else "refunded"
    who = (customer.email, customer.display_name) if customer and not customer.email.endswith(".invalid") else ("", "")
    return [
        *(*who, order.status, financial, "fulfilled" if order.shipped_at else "unfulfilled"),
        *(order.placed_at, payment.paid_at if payment else "", order.shipped_at or "", order.currency),
        *(order.subtotal - order.discount_amount, order.shipping_amount, order.tax_amount),
        *(str(order.tax_included).lower(), order.total, order.discount_code, order.discount_amount),
        *(order.shipping_name, order.tax_name, order.get_payment_method_display()),
        *(payment.reference if payment else "", sum(refund.amount for refund in refunds)),
        "; ".join(f"{refund.amount} on {refund.refunded_at.isoformat()}" for refund in refunds),
        *(order.tracking, order.recipient, order.street, order.city, order.postcode, order.country),
    ]
