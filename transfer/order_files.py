"""Orders as Shopify lists them, one row to a line, checked and not yet saved."""

import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from functools import cache
from pathlib import Path

from django.conf import settings
from django.utils import timezone
from django_countries import countries

from shop.models import Order, OrderLine, Payment, PaymentMethod, Refund
from transfer.customers import parse_email
from transfer.importing import Options, Summary
from transfer.matching import Reference, full_name
from transfer.tables import Row, Table

AMOUNTS = ["total", "subtotal", "shipping", "taxes", "discount_amount", "refunded_amount", "lineitem_price"]
DATES = ["created_at", "paid_at", "fulfilled_at", "cancelled_at"]
ADDRESS = ["name", "street", "address1", "address2", "city", "province", "zip", "country"]
COLUMNS = [
    *("name", "email", "currency", "financial_status", "fulfillment_status", "payment_method", "payment_reference"),
    *("discount_code", "shipping_method", "tax_1_name", "lineitem_name", "lineitem_sku", "lineitem_quantity"),
    *AMOUNTS,
    *DATES,
    *(f"{kind}_{part}" for kind in ("shipping", "billing") for part in ADDRESS),
    # Only Candor's export has these.
    *("candor_status", "taxes_included", "tracking", "refunds", "customer_name", "lineitem_handle", "lineitem_variant"),
]
IS_PAID = dict.fromkeys(["paid", "partially_refunded", "refunded"], True)
IS_PAID |= dict.fromkeys(["pending", "authorized", "partially_paid", "unpaid", "due", "voided", "expired"], False)
METHODS = {
    PaymentMethod.ON_DELIVERY: r"delivery|\bcod\b",
    PaymentMethod.BANK_TRANSFER: "bank",
    PaymentMethod.TEST: r"\btest|bogus",
    PaymentMethod.CARD: "card|stripe|shopify payments",
}


@dataclass
class Sale:
    row: Row
    order: Order
    email: str
    customer_name: str
    lines: list[tuple[Reference, OrderLine]]
    payment: Payment | None
    refunds: list[Refund]


def read_orders(path: Path, options: Options) -> tuple[list[Sale], Summary]:
    table = Table(path, options, dict.fromkeys(COLUMNS, ""), numbers=AMOUNTS, dates=DATES)
    table.require("name", "created_at", "financial_status", "total", "lineitem_name", "lineitem_price")
    groups = defaultdict(list)
    for row in table:
        groups[row["name"] or row.place].append(row)
    notes: dict[str, list[str]] = defaultdict(list)
    sales = [_sale(rows, notes) for rows in groups.values()]
    table.sheet.refuse_if_faulty()
    summary = Summary("Shopify orders")
    for what, names in notes.items():
        summary.note(what, names)
    return sales, summary


def _sale(rows: list[Row], notes: dict[str, list[str]]) -> Sale:
    row, *repeats = [row for row in rows if row["total"]] or rows[:1]
    for repeat in repeats:
        if (repeat["total"], repeat["created_at"]) != (row["total"], row["created_at"]):
            repeat.complain("name", "is also the number of an order with another total or date")
    row.require("name", "created_at", "financial_status", "total")
    order = _order(row)
    if order.street and len(order.street) > 255:
        row.complain("shipping_street", "and the rest of the street are longer than 255 characters")
    financial, fulfilment = row["financial_status"].casefold().replace(" ", "_"), row["fulfillment_status"].casefold()
    payment, paid_at, cancelled_at = None, row.date("paid_at"), row.date("cancelled_at")
    if row.choice("financial_status", IS_PAID):
        reference = row.text("payment_reference", 255)
        payment = Payment(order=order, amount=order.total, reference=reference, paid_at=paid_at or order.placed_at)
    if fulfilment == "fulfilled":
        order.shipped_at = order.shipped_at or order.placed_at
    known_dates = [order.placed_at, paid_at, order.shipped_at, cancelled_at]
    refunds = _refunds(row, order, financial == "refunded", max(filter(None, known_dates)))
    refunded = sum(refund.amount for refund in refunds)
    if refunded > (order.total if payment else 0):
        row.complain("refunded_amount", "is more than was paid")
    if status := row.choice("candor_status", {status.value: status for status in Order.Status}):
        order.status = status
    elif financial == "refunded" or (refunds and refunded == order.total):
        order.status = Order.Status.REFUNDED
    elif cancelled_at or financial in ("voided", "expired"):
        order.status = Order.Status.CANCELLED
    elif fulfilment == "fulfilled":
        order.status = Order.Status.SHIPPED
    elif payment:
        order.status = Order.Status.PAID
    lines = [line for each in rows if (line := _line(each, order))]
    remarks = {
        "With no email, so with no customer": not row["email"],
        "Partly shipped, so recorded as not shipped yet": fulfilment == "partial",
        "Partly paid, so recorded as unpaid": financial == "partially_paid",
        "Refunds with no date, given their order's last date": refunds and not row["refunds"],
        "Lines with a quantity of 0 left out": len(lines) < len(rows),
        "Payment method not recorded": row["payment_method"] and not order.payment_method,
        f"Kept in their own currency, not {settings.CURRENCY}": order.currency != settings.CURRENCY,
        "Totals kept, though their lines add up to another": order.subtotal != sum(line.total for _, line in lines),
    }
    for what in filter(remarks.get, remarks):
        notes[what].append(order.imported_id)
    name = row["customer_name"] or (row["billing_name"] or order.recipient).partition(" ")[0]
    return Sale(row, order, row.parsed("email", parse_email) or "", name, lines, payment, refunds)


def _order(row: Row) -> Order:
    total, subtotal, shipping, tax, discount = (
        row.amount(name) or Decimal(0) for name in ("total", "subtotal", "shipping", "taxes", "discount_amount")
    )
    if not re.fullmatch("[A-Z]{3}", currency := row["currency"].upper() or settings.CURRENCY):
        row.complain("currency", "is not a code such as EUR")
    to = "shipping" if row["shipping_name"] or row["shipping_city"] else "billing"
    street = row[f"{to}_street"] or ", ".join(filter(None, [row[f"{to}_address1"], row[f"{to}_address2"]]))
    method, included = row["payment_method"].casefold(), row.flag("taxes_included")
    return Order(
        imported_id=row.text("name", 255),
        placed_at=row.date("created_at") or timezone.now(),
        shipped_at=row.date("fulfilled_at"),
        payment_method=next((known for known, words in METHODS.items() if re.search(words, method)), ""),
        currency=currency,
        total=total,
        discount_code=row.text("discount_code", 40),
        discount_amount=discount,
        shipping_name=row.text("shipping_method", 120),
        shipping_amount=shipping,
        tax_name=row.text("tax_1_name", 60),
        tax_amount=tax,
        tax_included=bool(tax) and total == subtotal + shipping if included is None else included,
        tracking=row.text("tracking", 255),
        recipient=row.text(f"{to}_name", 120),
        street=street,
        city=", ".join(filter(None, [row.text(f"{to}_city", 120), row[f"{to}_province"]]))[:120],
        postcode=row.text(f"{to}_zip", 20).removeprefix("'"),  # Shopify's guard for a leading zero
        country=row.parsed(f"{to}_country", _country) or "",
    )


def _line(row: Row, order: Order) -> tuple[Reference, OrderLine] | None:
    row.require("lineitem_name", "lineitem_price", "lineitem_quantity")
    variant = row.text("lineitem_variant", 120)
    name = row.text("lineitem_name", 255 + len(full_name("", variant))).removesuffix(full_name("", variant))
    sku, price, quantity = row.text("lineitem_sku", 64), row.amount("lineitem_price"), row.count("lineitem_quantity")
    if quantity and quantity < 0:
        row.complain("lineitem_quantity", "is negative")
    if not quantity or price is None:
        return None
    line = OrderLine(order=order, product_name=name, variant_name=variant, sku=sku, unit_price=price, quantity=quantity)
    return Reference(row["lineitem_handle"], sku, name), line


def _refunds(row: Row, order: Order, in_full: bool, last_date: datetime) -> list[Refund]:
    def listed(cell: str) -> list[Refund]:
        pairs = [part.strip().partition(" on ") for part in cell.split(";")]
        amount, date = row.table.parse_amount, row.table.parse_date
        return [Refund(order=order, amount=amount(money), refunded_at=date(day)) for money, _, day in pairs]

    total = row.amount("refunded_amount") or (order.total if in_full else 0)
    undated = [Refund(order=order, amount=total, refunded_at=last_date)] if total else []
    return row.parsed("refunds", listed) or undated


@cache
def _country(cell: str) -> str:
    if code := countries.alpha2(cell) or countries.by_name(cell):
        return str(code)
    raise ValueError("is not a country's name or code")
