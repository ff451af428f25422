"""The decision log: filtered, exported and never edited."""

import csv
import io
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Count, F, QuerySet
from django.http import HttpRequest, StreamingHttpResponse
from django.utils import timezone

from fraud.admin.screens import Screen
from reviews.models import Decision, Reason
from shop.models import User
from shop.spreadsheets import as_text

PAGE = 50
CHUNK = 2_000
COLUMNS = {
    "id": "pk",
    "time": "created_at",
    "moderator": "moderator__email",
    "action": "action",
    "reason": "reason",
    "review": "review",
    "revision": "revision",
    "product": "review__product__name",
    "from_state": "from_state",
    "from_queue": "from_queue",
    "batch": "batch",
    "replaces": "previous",
}


class LogFilter(forms.Form):
    action = forms.ChoiceField(choices=[("", "Any"), *Decision.Action.choices], required=False)
    reason = forms.ChoiceField(choices=[("", "Any"), *Reason.choices], required=False)
    moderator = forms.EmailField(required=False, widget=forms.EmailInput({"placeholder": "Email address"}))
    review = forms.IntegerField(required=False, min_value=1, widget=forms.NumberInput({"placeholder": "Number"}))
    since = forms.DateField(label="From", required=False, widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(label="To", required=False, widget=forms.DateInput({"type": "date"}))
    campaign = forms.IntegerField(required=False, min_value=1, widget=forms.HiddenInput)
    before = forms.IntegerField(required=False, min_value=1, widget=forms.HiddenInput)

    def clean_moderator(self) -> int | None:
        """The account's id, or one that nobody has. A join by address would read the whole log."""
        email = self.cleaned_data["moderator"].lower()
        return (User.objects.filter(email=email).values_list("pk", flat=True).first() or -1) if email else None

    def clean_since(self) -> datetime | None:
        return _midnight(self.cleaned_data["since"])

    def clean_until(self) -> datetime | None:
        start = _midnight(self.cleaned_data["until"])
        return start and start + timedelta(days=1)

    def decisions(self) -> QuerySet[Decision]:
        if not self.is_valid():
            return Decision.objects.none()
        lookups = {
            "moderator": "moderator__pk__exact",
            "review": "review__pk__exact",
            "since": "created_at__gte",
            "until": "created_at__lt",
            "campaign": "review__memberships__group__pk__exact",
            "before": "pk__lt",
        }
        wanted = {lookups.get(name, name): value for name, value in self.cleaned_data.items() if value}
        return Decision.objects.filter(**wanted).order_by("-pk")


def _midnight(day: date | None) -> datetime | None:
    if day and not 1970 <= day.year < 9999:
        raise forms.ValidationError("Enter a year from 1970 to 9998.")
    return timezone.make_aware(datetime.combine(day, time())) if day else None


@admin.register(Decision)
class Log(Screen[Decision]):
    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("reviews.view_decision")

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        if not self.has_module_permission(request):
            raise PermissionDenied
        form = LogFilter(request.GET)
        if "export" in request.GET and form.is_valid():
            headers = {"Content-Disposition": 'attachment; filename="decisions.csv"'}
            return StreamingHttpResponse(_csv(form.decisions()), "text/csv; charset=utf-8", headers=headers)
        named = form.decisions().annotate(product=F("review__product__name"), stands=F("stands_on"))
        found = list(named.select_related("moderator")[: PAGE + 1])
        standing = Decision.objects.filter(batch__in={entry.batch for entry in found}, stands_on__isnull=False)
        sizes = dict(standing.values_list("batch").annotate(Count("pk")))
        # An action's Undo goes on the first of its entries that still stands.
        rows = [(entry, entry.stands and sizes.pop(entry.batch, 0)) for entry in found[:PAGE]]
        older = found[PAGE - 1].pk if len(found) > PAGE else None
        return self.page(request, "fraud/log.html", title="Decision log", filters=form, rows=rows, older=older)


def _csv(decisions: QuerySet[Decision]) -> Iterator[str]:
    yield "\ufeff" + _lines([tuple(COLUMNS)])  # Excel reads UTF-8 only after a byte-order mark
    rest = rows = decisions.values_list(*COLUMNS.values())
    while chunk := list(rest[:CHUNK]):
        yield _lines(chunk)
        rest = rows.filter(pk__lt=chunk[-1][0])


def _lines(rows: list[tuple[Any, ...]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return text.getvalue()
