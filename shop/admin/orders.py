from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest

from shop.models import Order, OrderLine, Payment, Refund
from shop.payments import PaymentRefused, mark_paid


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
class OrderAdmin(admin.ModelAdmin):
    list_display = ["__str__", "placed_at", "customer", "total", "currency", "payment_method", "status"]
    list_select_related = ["customer"]
    list_filter = ["status", "payment_method"]
    search_fields = ["id__exact", "customer__email", "recipient"]
    ordering = ["-id"]
    show_full_result_count = False
    view_on_site = False
    inlines = [LineInline, PaymentInline, RefundInline]
    actions = ["mark_as_paid"]

    @admin.action(description="Mark selected orders as paid", permissions=["mark_paid"])
    def mark_as_paid(self, request: HttpRequest, orders: QuerySet[Order]) -> None:
        paid = 0
        for order in orders:
            try:
                mark_paid(order=order)
            except PaymentRefused as refusal:
                self.message_user(request, str(refusal), messages.WARNING)
            else:
                self.log_change(request, order, "Marked as paid.")
                paid += 1
        if paid:
            self.message_user(request, f"Marked {paid} as paid.", messages.SUCCESS)

    def has_mark_paid_permission(self, request: HttpRequest) -> bool:
        return super().has_change_permission(request)

    def has_add_permission(self, request: HttpRequest, obj: Order | None = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission
