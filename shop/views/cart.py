from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from shop.carts import CartRefused, add_to_cart, set_quantity
from shop.forms.buying import CartLineForm
from shop.listings import quote_with_covers
from shop.models.carts import MAX_QUANTITY
from shop.request_carts import cart_of, lines_of


@never_cache
def show(request: HttpRequest) -> HttpResponse:
    context = {"quote": quote_with_covers(lines_of(request)), "max_quantity": MAX_QUANTITY}
    return render(request, "shop/cart.html", context)


@require_POST
def add(request: HttpRequest) -> HttpResponse:
    return _change(request, add_to_cart)


@require_POST
def update(request: HttpRequest) -> HttpResponse:
    return _change(request, set_quantity)


def _change(request: HttpRequest, service: Callable[..., None]) -> HttpResponse:
    form = CartLineForm(request.POST)
    if not form.is_valid():
        messages.error(request, f"Choose an item that is for sale, and a quantity of up to {MAX_QUANTITY}.")
        return redirect("cart")
    try:
        service(cart=cart_of(request), **form.cleaned_data)
    except CartRefused as refusal:
        messages.error(request, str(refusal))
    return redirect("cart")
