import re
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, re_path
from django.utils.functional import cached_property

from shop.admin.confirming import ask_to_confirm, page_of
from shop.admin.searching import IndexedSearch
from shop.admin.steps import STEPS
from shop.fulfilment import REFUSALS, receive_payment
from shop.models import Order, OrderLine, Payment, Refund
from shop.payments import PaymentRefused
from shop.templatetags.storefront import money

MOST_LISTED = 10_000


class NewestPages(Paginator):
    """Stops counting, so that the list costs the same however many orders there are. Search finds older ones."""

    @cached_property
    def count(self) -> int:
        return self.object_list[:MOST_LISTED].count()  # type: ignore[attr-defined]


def _imported_as(*numbers: str) -> list[int]:
    # The exclusion lets SQLite use the partial index.
    return list(Order.objects.exclude(imported_id="").filter(imported_id__in=numbers).values_list("pk", flat=True))


class RecordInline(admin.TabularInline):
    """Shown to whoever can see the order, and never changed."""

    def has_view_permission(self, request: HttpRequest, obj: Order | None = None) -> bool:
        return True

    def has_add_permission(self, request: HttpRequest, obj: Order | None = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission


class LineInline(RecordInline):
    model = OrderLine
    fields = ["product_name", "variant_name", "sku", "seller", "unit_price", "quantity"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[OrderLine]:
        return super().get_queryset(request).select_related("seller")


class PaymentInline(RecordInline):
    model = Payment


class RefundInline(RecordInline):
    model = Refund


@admin.register(Order)
class OrderAdmin(IndexedSearch):
    list_display = ["__str__", "status", "amount", "payment_method", "customer", "placed_at"]
    list_select_related = ["customer"]
    list_filter = ["status", "payment_method"]
    search_fields = ["recipient"]
    ordering = ["-id"]
    show_full_result_count = False
    view_on_site = False
    inlines = [LineInline, PaymentInline, RefundInline]
    actions = ["mark_as_paid"]
    paginator = NewestPages
    list_per_page = 50
    show_facets = admin.ShowFacets.NEVER
    search_help_text = "An order's number, old or new, a whole email address, or part of the recipient's name."
    fieldsets = [
        (None, {"fields": ["status", "customer", "placed_at", "payment_method", "total", "currency"]}),
        ("Delivery", {"fields": ["recipient", "street", "city", "postcode", "country", "shipping_name"]}),
        ("Dispatch", {"fields": ["shipped_at", "tracking"]}),
        ("Amounts", {"fields": ["discount_code", "discount_amount", "shipping_amount", "tax_amount", "tax_included"]}),
    ]

    @admin.display(description="Total")
    def amount(self, order: Order) -> str:
        return money(order.total, order.currency)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Order], search_term: str
    ) -> tuple[QuerySet[Order], bool]:
        term = search_term.strip()
        if "@" in term:
            return queryset.filter(customer__email=term.lower()), False
        if number := re.fullmatch(r"(?:order *)?#?([0-9]{1,18})", term, re.IGNORECASE):
            return queryset.filter(pk__in=[int(number[1]), *_imported_as(number[1], f"#{number[1]}")]), False
        if term and (imported := _imported_as(term, f"#{term}")):
            return queryset.filter(pk__in=imported), False
        return super().get_search_results(request, queryset, search_term)

    def get_urls(self) -> list[URLPattern]:
        # A view of its own, because the change form runs in a transaction and Stripe must be called outside one.
        route = rf"^(?P<pk>[0-9]{{1,18}})/(?P<name>{'|'.join(STEPS)})/$"
        return [re_path(route, self.admin_site.admin_view(self.take_step), name="shop_order_step"), *super().get_urls()]

    def take_step(self, request: HttpRequest, pk: str, name: str) -> HttpResponse:
        if not self.has_fulfil_permission(request):
            raise PermissionDenied
        order = get_object_or_404(Order, pk=pk)
        step = STEPS[name](request.POST if request.method == "POST" else None, order)
        if not step.is_valid():
            return ask_to_confirm(request, order, title=step.title, advice=step.advice, form=step)
        try:
            done = step.take()
        except REFUSALS as refusal:
            self.message_user(request, str(refusal), messages.ERROR)
        else:
            self.log_change(request, order, done)
            self.message_user(request, done, messages.SUCCESS)
        return redirect(page_of(order))

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        if self.has_fulfil_permission(request):
            order = context["original"]
            context["steps"] = [(name, step.title) for name, step in STEPS.items() if step(None, order).is_open()]
        return super().render_change_form(request, context, *args, **kwargs)

    @admin.action(description="Mark selected orders as paid", permissions=["fulfil"])
    def mark_as_paid(self, request: HttpRequest, orders: QuerySet[Order]) -> None:
        paid = 0
        for order in orders:
            try:
                receive_payment(order=order)
            except PaymentRefused as refusal:
                self.message_user(request, str(refusal), messages.WARNING)
            else:
                self.log_change(request, order, "Marked as paid.")
                paid += 1
        if paid:
            self.message_user(request, f"Marked {paid} as paid.", messages.SUCCESS)

    def has_fulfil_permission(self, request: HttpRequest) -> bool:
        return super().has_change_permission(request)

    def has_add_permission(self, request: HttpRequest, obj: Order | None = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission
