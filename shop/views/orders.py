from typing import Any
from uuid import uuid4

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Prefetch, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from shop.checkout import CheckoutRefused, place_order
from shop.forms.buying import ADDRESS_FIELDS, CheckoutForm
from shop.listings import cover_of, quote_with_covers
from shop.models import Order, OrderLine, User
from shop.payments import payment_methods
from shop.request_carts import lines_of
from shop.views.requests import CustomerRequest


@never_cache
@login_required
def checkout(request: CustomerRequest) -> HttpResponse:
    form = CheckoutForm(request.POST) if request.method == "POST" else CheckoutForm(initial=_last_used(request.user))
    if form.is_valid():
        try:
            order = place_order(
                customer=request.user,
                token=form.cleaned_data["token"],
                agreed_quote=form.cleaned_data["quote"],
                address=form.address(),
                payment_method=form.cleaned_data["payment_method"],
            )
        except CheckoutRefused as refusal:
            messages.error(request, str(refusal))
        else:
            messages.success(request, "Thank you. Your order has been placed.")
            return redirect(order)
    quote = quote_with_covers(lines_of(request))
    if not quote.can_be_bought:
        return redirect("cart")
    return render(request, "shop/checkout.html", {"form": form, "quote": quote, "token": uuid4()})


@never_cache
@login_required
def history(request: CustomerRequest) -> HttpResponse:
    page = Paginator(_orders(request.user), 10).get_page(request.GET.get("page"))
    return render(request, "shop/orders.html", {"page": page})


@never_cache
@login_required
def order(request: CustomerRequest, pk: int) -> HttpResponse:
    order = get_object_or_404(_orders(request.user).select_related("payment"), pk=pk)
    return render(request, "shop/order.html", {"order": order, "bank_details": settings.BANK_DETAILS})


def _orders(customer: User) -> QuerySet[Order]:
    lines = OrderLine.objects.select_related("product").annotate(cover=cover_of("product"))
    return customer.orders.order_by("-placed_at", "-id").prefetch_related(Prefetch("lines", lines))


def _last_used(customer: User) -> dict[str, Any]:
    address = customer.orders.order_by("-id").values(*ADDRESS_FIELDS).first() or {"country": str(customer.location)}
    return {**address, "payment_method": payment_methods()[0]}
