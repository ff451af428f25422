from django.db.models import F
from django.db.models.functions import Greatest

from shop.models import Order, Variant


def adjust_stock(*, variant: Variant, by: int) -> None:
    """Add to or take from the stock as it stands in the database, stopping at none."""
    Variant.objects.filter(pk=variant.pk).update(stock=Greatest(F("stock") + by, 0))


def take_back(*, order: Order) -> bool:
    """Undo `restock`, and say whether there was enough. If there was not, the caller must roll back."""
    if not Order.objects.filter(pk=order.pk, is_restocked=True).update(is_restocked=False):
        return True
    return all(
        Variant.objects.filter(pk=variant, stock__gte=quantity).update(stock=F("stock") - quantity)
        for variant, quantity in order.lines.order_by("variant_id").values_list("variant", "quantity")
        if variant
    )


def restock(*, order: Order) -> None:
    """Put the order's items back, once however often this is called. Call it inside a transaction."""
    if Order.objects.filter(pk=order.pk, is_restocked=False).update(is_restocked=True):
        # In the order in which checkout locks variants, so that the two cannot deadlock.
        for line in order.lines.select_related("variant").order_by("variant_id"):
            if line.variant:
                adjust_stock(variant=line.variant, by=line.quantity)
