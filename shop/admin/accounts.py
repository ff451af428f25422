from typing import Any

from django.contrib import admin, messages
from django.contrib.auth import admin as auth_admin
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path

from shop.admin.confirming import ask_to_confirm, page_of
from shop.admin.searching import IndexedSearch
from shop.models import NameChange, Order, User
from shop.privacy import ErasureRefused, erase_customer


class NameChangeInline(admin.TabularInline):
    model = NameChange
    readonly_fields = ["old_name", "new_name", "changed_at"]
    max_num = 0
    can_delete = False


@admin.register(User)
class UserAdmin(IndexedSearch, auth_admin.UserAdmin):
    """Staff manage access here. A customer's name, email and history are the customer's to change."""

    list_display = ["email", "display_name", "joined_at", "is_active", "is_staff"]
    list_filter = ["is_staff", "is_active", "groups"]
    search_fields = ["email", "display_name"]
    ordering = ["-id"]
    show_full_result_count = False
    filter_horizontal = ["groups"]
    add_fieldsets = [(None, {"fields": ["email", "display_name", "usable_password", "password1", "password2"]})]
    fieldsets = [
        (None, {"fields": ["email", "password", "display_name", "location", "interests"]}),
        ("Access", {"fields": ["is_active", "is_staff", "is_superuser", "groups"]}),
        ("History", {"fields": ["joined_at", "email_confirmed_at", "last_login"]}),
    ]

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[User], search_term: str
    ) -> tuple[QuerySet[User], bool]:
        """A whole email address finds that account alone."""
        if "@" in search_term and (exact := queryset.filter(email=search_term.strip().lower())).exists():
            return exact, False
        return super().get_search_results(request, queryset, search_term)

    def get_urls(self) -> list[URLPattern]:
        erase = path("<int:pk>/erase/", self.admin_site.admin_view(self.erase), name="shop_user_erase")
        return [erase, *super().get_urls()]

    def erase(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        customer = get_object_or_404(User, pk=pk)
        if request.method != "POST":
            advice = (
                f"The name, addresses, reviews and votes of {customer.email} are erased, and unpaid orders are "
                "cancelled. Other orders stay, without the person. This cannot be undone."
            )
            if customer.orders.filter(status=Order.Status.PAID).exists():
                advice += " A paid order has not been sent and would lose its address: ship or refund it first."
            return ask_to_confirm(request, customer, title="Erase customer", advice=advice)
        try:
            erase_customer(customer=customer)
        except ErasureRefused as refusal:
            self.message_user(request, str(refusal), messages.ERROR)
        else:
            customer.refresh_from_db()  # the log must not keep the name
            self.log_change(request, customer, "Erased.")
            self.message_user(request, "The customer has been erased.", messages.SUCCESS)
        return redirect(page_of(customer))

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        profile = ["email", "display_name", "location", "interests"]
        return [*profile, "joined_at", "email_confirmed_at", "last_login"] if obj else []

    def get_inlines(self, request: HttpRequest, obj: User | None) -> list[Any]:
        return [NameChangeInline] if obj else []

    def has_change_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        # Whoever can set passwords and groups can make themselves a superuser.
        return getattr(request.user, "is_superuser", False)

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return False
