"""Where Stripe sends its events, and where it sends the customer back."""

from contextlib import suppress

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from shop.cards.api import signed_event
from shop.cards.errors import CardError
from shop.cards.reconciling import hear, reconcile
from shop.models import Order
from shop.views.requests import CustomerRequest


@csrf_exempt
@require_POST
def webhook(request: HttpRequest) -> HttpResponse:
    if not settings.STRIPE_WEBHOOK_SECRET:
        raise Http404
    try:
        event = signed_event(body=request.body, signature=request.headers.get("Stripe-Signature", ""))
    except ValueError as error:
        return HttpResponse(str(error), status=400, content_type="text/plain")
    try:
        hear(event=event)
    except CardError as error:  # Stripe sends the event again, for up to three days
        return HttpResponse(str(error), status=503, content_type="text/plain")
    return HttpResponse()


@never_cache
@login_required
def returned(request: CustomerRequest, pk: int) -> HttpResponse:
    """Where Stripe sends the customer. Coming here proves nothing, so Stripe is asked."""
    order = get_object_or_404(request.user.orders, pk=pk)
    if order.status == Order.Status.AWAITING_PAYMENT:
        with suppress(CardError):
            reconcile(order=order)
    if order.status == Order.Status.AWAITING_PAYMENT:
        messages.info(request, "Your payment has not been confirmed yet. If you have paid, there is no more to do.")
    elif order.status == Order.Status.CANCELLED:
        messages.error(request, "This order was cancelled. Anything that you paid for it will be refunded.")
    else:
        messages.success(request, "Thank you. Your payment has been received.")
    return redirect(order)
