"""Importing past orders. They send no email and take no stock."""

from datetime import timedelta
from pathlib import Path

from shop.models import Order, OrderLine, Payment, Refund
from transfer.badges import verify_reviews
from transfer.customers import Person, accounts_for
from transfer.exports.orders import OWN_NUMBER
from transfer.importing import BATCH, Options, Summary, all_or_nothing, batches
from transfer.matching import Catalogue, full_name
from transfer.order_files import Sale, read_orders

SAME_ORDER_WITHIN = timedelta(days=1)  # a spreadsheet may have dropped the time or its zone


def import_orders(path: Path, options: Options) -> Summary:
    with options.step("Reading the file"):
        sales, summary = read_orders(path, options)
    with options.step("Saving orders") as advance, all_or_nothing(options):
        sales, catalogue = _new_among(sales, summary), Catalogue()
        products = catalogue.match((reference for sale in sales for reference, _ in sale.lines), summary)
        people = (Person(sale.email, sale.customer_name, sale.order.placed_at) for sale in sales if sale.email)
        customers = accounts_for(people)
        for sale in sales:
            sale.order.customer_id = customers.get(sale.email)
            for reference, line in sale.lines:
                line.product = product = products[reference]
                line.seller_id = product.seller_id
                line.variant = catalogue.variant_of(product, line.sku, full_name(line.product_name, line.variant_name))
        for number, some in enumerate(batches(sales)):
            advance(number * BATCH, len(sales))
            Order.objects.bulk_create(sale.order for sale in some)
            OrderLine.objects.bulk_create((line for sale in some for _, line in sale.lines), BATCH)
            Payment.objects.bulk_create(sale.payment for sale in some if sale.payment)
            Refund.objects.bulk_create(refund for sale in some for refund in sale.refunds)
        verify_reviews(customer_ids=customers.values(), summary=summary)
    summary.counts.update(order=len(sales), line=sum(len(sale.lines) for sale in sales))
    return summary


def _new_among(sales: list[Sale], summary: Summary) -> list[Sale]:
    """Those that the shop lacks, oldest first, so that their numbers here run in the order of time."""
    new, known = [], []
    for some in batches(sales):
        numbers = [sale.order.imported_id for sale in some]
        imported = Order.objects.exclude(imported_id="").filter(imported_id__in=numbers)
        dates = dict(imported.values_list("imported_id", "placed_at"))
        exported = [match[1] for number in numbers if (match := OWN_NUMBER.fullmatch(number))]
        own = set(Order.objects.filter(pk__in=exported, imported_id="").values_list("pk", "placed_at"))
        for sale, number in zip(some, numbers, strict=True):
            match, placed_at = OWN_NUMBER.fullmatch(number), sale.order.placed_at
            if number in dates and abs(dates[number] - placed_at) > SAME_ORDER_WITHIN:
                sale.row.complain("name", f"was imported before, as an order of {dates[number]:%Y-%m-%d}; renumber it")
            elif number in dates or (match and (int(match[1]), placed_at) in own):
                known.append(number)
            else:
                new.append(sale)
    sales[0].row.table.sheet.refuse_if_faulty()
    summary.note("Already in the shop, and left as they are", known)
    return sorted(new, key=lambda sale: sale.order.placed_at)
