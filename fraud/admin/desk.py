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

from fraud.admin.case import CASES, case_file
from fraud.admin.queues import EVERYTHING, QueueFilter
from fraud.admin.screens import Screen, offer_undo
from fraud.models import Case
from reviews.forms import ParagraphsField
from reviews.models import Decision, Review
from reviews.moderation import (
    Conflict,
    decide_reviews,
    reply_to_review,
    set_author_barred,
    undo_decisions,
)
from shop.models import User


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
        form = QueueFilter(request.GET)
        ids, more = form.page_ids()
        rows = Review.objects.filter(pk__in=ids).values(
            "pk",
            "stars",
            "title",
            "text",
            "state",
            "order_id",
            "created_at",
            "open_reports",
            product_name=F("product__name"),
            author_name=F("author__display_name"),
            probability=F("assessment__probability"),
            reasons=F("assessment__verdict__reasons"),
            flags=F("assessment__verdict__flags"),
        )
        context = {"form": form, "rows": sorted(rows, key=lambda row: ids.index(row["pk"])), "more": more}
        return self.page(request, "fraud/queue.html", title="Triage desk", **context)

    def case(self, request: HttpRequest, review_id: int) -> HttpResponse:
        moderator, review = self.moderator(request), get_object_or_404(CASES, pk=review_id)
        form = QueueFilter({"queue": review.queue or EVERYTHING} | request.GET.dict())
        if request.method == "POST":
            try:
                if "stamp" in request.POST:
                    return redirect(_decide(request, review, moderator, form))
                _respond(request, review, moderator)
                return redirect(request.get_full_path())
            except Conflict as refusal:
                messages.error(request, f"Nothing was changed. {refusal}")
                return redirect(request.get_full_path())
            except ValidationError as refusal:
                messages.error(request, refusal.messages[0])
        previous, following = _neighbours(form.round_ids(), review.pk)
        context = {"form": form, "previous": _url(form, previous), "following": _url(form, following)}
        context |= {"list_url": _list_url(form), "draft": request.POST.get("reply")} | case_file(review)
        return self.page(request, "fraud/case.html", title=f"Review of {review.product}", **context)


def _decide(request: HttpRequest, review: Review, moderator: User, form: QueueFilter) -> str:
    """Returns where to go next: on through the queue if the review was in it, and otherwise back to the review."""
    ids = [] if form.chosen_queue == EVERYTHING else form.round_ids()
    [decision] = decide_reviews(
        stamps={review.pk: request.POST["stamp"]},
        moderator=moderator,
        action=Decision.Action.APPROVE if "approve" in request.POST else Decision.Action.REJECT,
        reason=request.POST.get("reason", ""),
    )
    done = f"{decision.get_action_display()} the review by {review.author}"
    offer_undo(
        request,
        f"{done}: {decision.get_reason_display().lower()}." if decision.reason else f"{done}.",
        batch=decision.batch,
    )
    if review.pk not in ids:
        return request.get_full_path()
    following = _neighbours(ids, review.pk)[1] or next(iter(form.round_ids()), None)
    return _url(form, following) or _list_url(form)


def _respond(request: HttpRequest, review: Review, moderator: User) -> None:
    if "reply" in request.POST:
        text = ParagraphsField(required=False).clean(request.POST["reply"])
        reply_to_review(review=review, moderator=moderator, text=text)
        messages.success(request, "Saved the shop's reply." if text else "The review has no reply now.")
    elif "bar" in request.POST or "unbar" in request.POST:
        barred = "bar" in request.POST
        set_author_barred(review=review, moderator=moderator, barred=barred)
        messages.success(request, f"{review.author} {'is barred from reviewing' if barred else 'can review again'}.")
    else:
        raise ValidationError("The form was incomplete. Try again.")


def _neighbours(ids: list[int], review_id: int) -> tuple[int | None, int | None]:
    """From a review that has left the queue, the way on is the top of it."""
    if review_id not in ids:
        return None, next(iter(ids), None)
    padded, place = [None, *ids, None], ids.index(review_id)
    return padded[place], padded[place + 2]


def _url(form: QueueFilter, review_id: int | None) -> str:
    return reverse("admin:fraud_case_change", args=[review_id], query=form.data) if review_id else ""


def _list_url(form: QueueFilter) -> str:
    return reverse("admin:fraud_case_changelist", query=form.data)
