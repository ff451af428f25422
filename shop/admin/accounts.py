from typing import Any

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.http import HttpRequest

from shop.models import NameChange, User


class NameChangeInline(admin.TabularInline):
    model = NameChange
    readonly_fields = ["old_name", "new_name", "changed_at"]
    max_num = 0
    can_delete = False


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin):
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
