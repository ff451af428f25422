from typing import Any
from uuid import uuid4

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from shop.checkout import CheckoutRefused, place_order
from shop.forms.buying import ADDRESS_FIELDS, CheckoutForm, QuoteForm
from shop.listings import quote_with_covers
from shop.models import PaymentMethod, User
from shop.operations.limits import CODE_TRIES
from shop.payments import payment_methods
from shop.pricing import quote_for
from shop.request_carts import lines_of
from shop.views.orders import to_card_payment
from shop.views.requests import CustomerRequest


@never_cache
@login_required
def checkout(request: CustomerRequest) -> HttpResponse:
    entered = request.POST.dict() or _defaults(request.user)
    if "saved" in entered:
        entered |= _saved_address(request.user, entered["saved"])
    if entered.get("discount_code"):
        CODE_TRIES.spend(request.user.pk)
    is_ordering = request.method == "POST" and not entered.keys() & {"update", "saved"}
    form = CheckoutForm(entered) if is_ordering else CheckoutForm(initial=entered)
    if form.is_valid():
        try:
            return _order(request, form)
        except CheckoutRefused as refusal:
            messages.error(request, str(refusal))
    cart = quote_with_covers(lines_of(request))
    if not cart.can_be_bought:
        return redirect("cart")
    quote = quote_for(lines=cart.lines, customer=request.user, **QuoteForm(entered).choices())
    context = {
        "form": form,
        "quote": quote,
        "token": uuid4(),
        "addresses": request.user.addresses.all(),
        "shipping_costs": [(method, quote.cost_of(method)) for method in quote.shipping_methods],
    }
    return render(request, "shop/checkout.html", context)


def _order(request: CustomerRequest, form: CheckoutForm) -> HttpResponse:
    names = ["token", "payment_method", "shipping_method", "discount_code", "save_address"]
    order = place_order(
        customer=request.user,
        agreed_quote=form.cleaned_data["quote"],
        address=form.address(),
        **{name: form.cleaned_data[name] for name in names},
    )
    if order.payment_method == PaymentMethod.CARD and order.is_unpaid:
        return to_card_payment(request, order)
    messages.success(request, "Thank you. Your order has been placed.")
    return redirect(order)


def _defaults(customer: User) -> dict[str, Any]:
    address = customer.addresses.values(*ADDRESS_FIELDS).first() or {"country": str(customer.location)}
    return {**address, "payment_method": payment_methods()[0], "save_address": True}


def _saved_address(customer: User, pk: object) -> dict[str, Any]:
    return next((dict(each) for each in customer.addresses.values("pk", *ADDRESS_FIELDS) if str(each["pk"]) == pk), {})
