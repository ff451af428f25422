"""Changes to what is for sale."""

from django.db import transaction

from shop.models import Seller


@transaction.atomic
def set_seller_suspended(*, seller: Seller, suspended: bool) -> None:
    """Unlist the seller's products, or relist exactly those that the suspension unlisted."""
    seller.is_suspended = suspended
    seller.save(update_fields=["is_suspended"])
    affected = seller.products.filter(is_listed=True) if suspended else seller.products.filter(is_suspended=True)
    affected.update(is_listed=not suspended, is_suspended=suspended)
