from django.db.models import F
from django.db.models.functions import Greatest

from shop.models import Variant


def adjust_stock(*, variant: Variant, by: int) -> None:
    """Add to or take from the stock as it stands in the database, stopping at none."""
    Variant.objects.filter(pk=variant.pk).update(stock=Greatest(F("stock") + by, 0))
