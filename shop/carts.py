"""What can be done to a cart. A cart reserves nothing: stock is taken at checkout."""

from django.db import transaction
from django.utils import timezone

from shop.models import Cart, CartLine, User, Variant
from shop.models.carts import MAX_QUANTITY


class CartRefused(Exception):
    """The message says why, in words for the customer."""


@transaction.atomic
def add_to_cart(*, cart: Cart, variant: Variant, quantity: int) -> None:
    _lock(cart)
    line = cart.lines.filter(variant=variant).first() or CartLine(cart=cart, quantity=0)
    line.variant, line.price_when_added = variant, variant.price
    _save(line, line.quantity + quantity)


@transaction.atomic
def set_quantity(*, cart: Cart, variant: Variant, quantity: int) -> None:
    """Change a line that is in the cart. A quantity of 0 removes it."""
    _lock(cart)
    lines = cart.lines.filter(variant=variant)
    if quantity == 0:
        lines.delete()
    elif line := lines.first():
        line.variant = variant
        _save(line, quantity)


@transaction.atomic
def adopt_cart(*, customer: User, cart_id: int) -> None:
    """Move a visitor's cart into the customer's. For a variant in both, the visitor's newer choice stands."""
    visitors = Cart.objects.select_for_update().filter(pk=cart_id, customer=None).first()
    if visitors is None:
        return
    cart, _ = Cart.objects.select_for_update().get_or_create(customer=customer)
    cart.lines.filter(variant__in=visitors.lines.values("variant")).delete()
    visitors.lines.update(cart=cart)
    visitors.delete()


def _lock(cart: Cart) -> None:
    if not Cart.objects.filter(pk=cart.pk).update(changed_at=timezone.now()):
        raise CartRefused("Your cart has just changed. Please try again.")


def _save(line: CartLine, quantity: int) -> None:
    if not 1 <= quantity <= MAX_QUANTITY:
        raise CartRefused(f"You can order from 1 to {MAX_QUANTITY} of each item.")
    line.quantity = quantity
    if line.shortage:
        raise CartRefused(f"{line.variant.product}: {line.shortage}")
    line.save()
