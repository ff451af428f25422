"""Which cart a request belongs to."""

from django.db.models import QuerySet
from django.http import HttpRequest

from shop.models import Cart, CartLine

SESSION_KEY = "cart"


def cart_of(request: HttpRequest) -> Cart:
    """The request's cart, created if need be. Pages that only read use `lines_of`, so browsing writes nothing."""
    if request.user.is_authenticated:
        return Cart.objects.get_or_create(customer=request.user)[0]
    cart_id = request.session.get(SESSION_KEY)
    cart = Cart.objects.filter(pk=cart_id, customer=None).first() if cart_id else None
    if cart is None:
        cart = Cart.objects.create()
        request.session[SESSION_KEY] = cart.pk
    return cart


def may_have_cart(request: HttpRequest) -> bool:
    """Most visitors have none, and even an empty query takes time to put together."""
    return request.user.is_authenticated or SESSION_KEY in request.session


def lines_of(request: HttpRequest) -> QuerySet[CartLine]:
    if request.user.is_authenticated:
        return CartLine.objects.filter(cart__customer=request.user.pk)
    if cart_id := request.session.get(SESSION_KEY):
        return CartLine.objects.filter(cart=cart_id)
    return CartLine.objects.none()
