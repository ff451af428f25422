from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Prefetch, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from shop.cards.gateway import CardError, payment_url
from shop.listings import cover_of
from shop.models import Order, OrderLine, User
from shop.views.requests import CustomerRequest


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


@require_POST
@login_required
def pay(request: CustomerRequest, pk: int) -> HttpResponse:
    return to_card_payment(request, get_object_or_404(request.user.orders, pk=pk))


def to_card_payment(request: CustomerRequest, order: Order) -> HttpResponse:
    try:
        return redirect(payment_url(order=order))
    except CardError as error:
        messages.error(request, f"We could not open the card payment page. {error}")
        return redirect(order)


def _orders(customer: User) -> QuerySet[Order]:
    lines = OrderLine.objects.select_related("product").annotate(cover=cover_of("product"))
    return customer.orders.order_by("-placed_at", "-id").prefetch_related(Prefetch("lines", lines))
