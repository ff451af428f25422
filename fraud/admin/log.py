from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from reviews.models import Decision


@admin.register(Decision)
class DecisionAdmin(admin.ModelAdmin[Decision]):
    list_display = ["created_at", "case", "action", "reason", "moderator"]
    list_display_links = None
    list_filter = ["action", "reason", "created_at", ("moderator", admin.RelatedOnlyFieldListFilter)]
    list_select_related = ["moderator"]
    ordering = ["-pk"]

    @admin.display(description="review")
    def case(self, decision: Decision) -> str:
        url = reverse("admin:fraud_case_change", args=[decision.review_id])
        return format_html('<a href="{}">Review {}</a>', url, decision.review_id)

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission
