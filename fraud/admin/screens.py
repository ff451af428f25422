"""What the moderators' screens share: who may see them, their frame, and the offer to undo."""

from typing import Any, TypeVar
from uuid import UUID

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from fraud.admin.queues import queue_counts
from shop.models import User

M = TypeVar("M", bound=Model)


class Screen(admin.ModelAdmin[M]):
    """Pages for moderators, in place of admin's forms. A subclass lists them in `get_urls`."""

    def get_model_perms(self, request: HttpRequest) -> dict[str, bool]:
        return {"view": self.has_module_permission(request)}

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("reviews.moderate")

    def moderator(self, request: HttpRequest) -> User:
        if not (isinstance(request.user, User) and self.has_module_permission(request)):
            raise PermissionDenied
        return request.user

    def page(self, request: HttpRequest, template: str, **context: Any) -> HttpResponse:
        return render(request, template, self.admin_site.each_context(request) | {"queues": queue_counts()} | context)


def page_number(request: HttpRequest) -> int:
    """The page that fraud/pager.html asked for, or the first."""
    number = request.GET.get("page", "")
    return max(1, int(number[:6])) if number.isdecimal() else 1


def offer_undo(request: HttpRequest, text: str, *, batch: UUID) -> None:
    """A success message. fraud/base.html gives it a button that undoes the batch and returns to this address."""
    messages.success(request, text, extra_tags=f"undo {batch} {request.get_full_path()}")
