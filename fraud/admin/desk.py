"""The triage desk: a queue of reviews, and one screen for each."""

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import pluralize
from django.urls import URLPattern, path, reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from fraud.admin.queues import QueueFilter
from fraud.admin.screens import Screen
from fraud.models import Case
from reviews.models import Reason, Review
from reviews.moderation import Conflict, approve_review, reject_review, undo_decisions

PAGE = 25


@admin.register(Case)
class Desk(Screen[Case]):
    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("", view(self.queue), name="fraud_case_changelist"),
            path("undo/", view(require_POST(self.undo)), name="fraud_case_undo"),
            path("<int:review_id>/", view(self.case), name="fraud_case_change"),
        ]

    def undo(self, request: HttpRequest) -> HttpResponse:
        moderator = self.moderator(request)
        try:
            batch = forms.UUIDField().clean(request.POST.get("batch"))
            count = len(undo_decisions(batch=batch, moderator=moderator))
        except ValidationError:
            messages.error(request, "There is no such decision.")
        except Conflict as refusal:
            messages.error(request, str(refusal))
        else:
            messages.success(request, f"Undid the decision on {count:,} review{pluralize(count)}.")
        back = request.POST.get("next", "")
        is_safe = back.startswith("/") and url_has_allowed_host_and_scheme(back, allowed_hosts=None)
        return redirect(back if is_safe else "admin:fraud_case_changelist")

    def queue(self, request: HttpRequest) -> HttpResponse:
        self.moderator(request)
        form, number = QueueFilter(request.GET), request.GET.get("page", "")
        page = max(1, int(number[:6])) if number.isdecimal() else 1
        rows = form.reviews().values(
            "pk",
            "stars",
            "title",
            "text",
            "state",
            "order_id",
            "created_at",
            product_name=F("product__name"),
            author_name=F("author__display_name"),
            probability=F("assessment__probability"),
            reasons=F("assessment__verdict__reasons"),
            flags=F("assessment__verdict__flags"),
        )
        found = list(rows[(page - 1) * PAGE : page * PAGE + 1])
        context = {"form": form, "rows": found[:PAGE], "page": page, "more": len(found) > PAGE}
        return self.page(request, "fraud/queue.html", title="Triage desk", **context)

    def case(self, request: HttpRequest, review_id: int) -> HttpResponse:
        moderator, form = self.moderator(request), QueueFilter(request.GET)
        related = "author", "product", "order", "assessment__verdict", "decision__moderator"
        review = get_object_or_404(Review.objects.select_related(*related), pk=review_id)
        if request.method != "POST":
            scored = hasattr(review, "assessment") and review.assessment.verdict.revision == review.revision
            verdict = review.assessment.verdict if scored else None
            likeness = dict(verdict.copies if verdict else ())
            copies = Review.objects.filter(pk__in=likeness).select_related("author", "product")
            context = {
                "form": form,
                "review": review,
                "verdict": verdict,
                "copies": [(copy, likeness[copy.pk]) for copy in copies],
                "reasons": Reason.choices,
            }
            return self.page(request, "fraud/case.html", title=f"Review of {review.product}", **context)
        seen = request.POST.get("revision", "")
        review.revision = int(seen[:9]) if seen.isdecimal() else 0
        try:
            if "approve" in request.POST:
                decision = approve_review(review=review, moderator=moderator)
            else:
                decision = reject_review(review=review, moderator=moderator, reason=request.POST.get("reason", ""))
        except (Conflict, ValidationError) as refusal:
            messages.error(request, refusal.args[0])
            return redirect(request.get_full_path())
        messages.success(request, f"{decision.get_action_display()} the review by {review.author}.")
        following = form.reviews().filter(queue__gt="").values_list("pk", flat=True).first()
        url = (
            reverse("admin:fraud_case_change", args=[following])
            if following
            else reverse("admin:fraud_case_changelist")
        )
        return redirect(f"{url}?{request.GET.urlencode()}")
