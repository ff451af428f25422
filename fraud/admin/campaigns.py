"""The list of campaigns, and the screen that decides a whole one."""

from typing import Any

from django.contrib import admin, messages
from django.core import signing
from django.core.exceptions import ValidationError
from django.db.models import Count, F, Max, Min, Q
from django.db.models.functions import Left
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import pluralize
from django.urls import URLPattern, path, reverse

from fraud.admin.screens import Screen, offer_undo, page_number
from fraud.models import Group
from fraud.reports.campaign import LINKS, draw_campaign
from reviews.models import Decision, Reason, Review, State
from reviews.moderation import MOST_AT_ONCE, Conflict, decide_reviews
from shop.models import User

PAGE = 25
MOST_LISTED = 900  # each has a checkbox, and Django refuses a form of over 1,000 fields


@admin.register(Group)
class Campaigns(Screen[Group]):
    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("", view(self.campaigns), name="fraud_group_changelist"),
            path("<int:group_id>/", view(self.campaign), name="fraud_group_change"),
        ]

    def campaigns(self, request: HttpRequest) -> HttpResponse:
        self.moderator(request)
        page = page_number(request)
        newest = Group.objects.filter(within=None).order_by("-last_review_at").values_list("pk", flat=True)
        is_open, start, end = Group.open_ids(), (page - 1) * PAGE, page * PAGE
        ids = [*newest.filter(pk__in=is_open)[: end + 1], *newest.exclude(pk__in=is_open)[: end + 1]]
        groups = Group.objects.annotate(
            size=Count("memberships"),
            waiting=Count("memberships", filter=Q(memberships__review__queue__gt="")),
            products=Count("memberships__review__product", distinct=True),
            product=Min("memberships__review__product__name"),
        ).in_bulk(ids[start:end])
        shown = [groups[pk] for pk in ids if pk in groups]
        return self.page(request, "fraud/campaigns.html", title="Campaigns", groups=shown, page=page, more=ids[end:])

    def campaign(self, request: HttpRequest, group_id: int) -> HttpResponse:
        moderator, group = self.moderator(request), get_object_or_404(Group, pk=group_id)
        ticked = set(request.POST.getlist("leave_out"))
        if request.method == "POST" and request.POST.get("action") != "count":
            try:
                if _decide(request, group, moderator, ticked):
                    return redirect(request.path)
                messages.warning(request, "Nothing is decided yet. Check the new count, then decide.")
            except (Conflict, ValidationError) as refusal:
                messages.error(request, f"Nothing was changed. {refusal.args[0]}")
        newest_decision = Decision.objects.aggregate(pk=Max("pk"))["pk"] or 0
        members = _members(group)
        left_out = {member["pk"] for member in members if member["is_open"] and str(member["pk"]) in ticked}
        chosen = [member for member in members if member["is_open"] and member["pk"] not in left_out][-MOST_AT_ONCE:]
        selection = {
            "stamps": [(m["pk"], _stamp(m)) for m in chosen],
            "left_out": [str(pk) for pk in left_out],
            "newest_decision": newest_decision,
        }
        context = {
            "group": group,
            "drawing": draw_campaign(members),
            "members": members[:MOST_LISTED],
            "size": len(members),
            "count": len(chosen),
            "left_out": left_out,
            "selection": signing.dumps(selection, salt=f"campaign {group.pk}", compress=True),
            "reasons": Reason.choices,
            "reason": request.POST.get("reason", Reason.CAMPAIGN),
            "desk": reverse("admin:fraud_case_changelist"),
        }
        return self.page(request, "fraud/campaign.html", title=str(group), **context)


def _members(group: Group) -> list[dict[str, Any]]:
    """The undecided come first, and of those the ones most likely to be left out."""
    reviews = Review.objects.filter(memberships__group=group).exclude(state=State.DELETED).order_by("pk")
    rows = reviews.values(
        *("pk", "author", "product", "order", "stars", "title", "state", "created_at", "revision", "decision", "queue"),
        *LINKS,
        excerpt=Left("text", 200),
        author_name=F("author__display_name"),
        product_name=F("product__name"),
        probability=F("assessment__probability"),
        decided_revision=F("decision__revision"),
    )
    members = [dict(row, is_open=row["decided_revision"] != row["revision"]) for row in rows]
    return sorted(members, key=lambda member: (not member["is_open"], member["probability"] or 0))


def _stamp(member: dict[str, Any]) -> str:
    return Review(revision=member["revision"], decision_id=member["decision"], queue=member["queue"]).stamp


def _decide(request: HttpRequest, group: Group, moderator: User, ticked: set[str]) -> bool:
    """Decide the reviews that the page counted. If other boxes are ticked now, that count was wrong, so do nothing."""
    try:
        shown = signing.loads(request.POST.get("selection", ""), salt=f"campaign {group.pk}")
    except signing.BadSignature:
        raise ValidationError("That selection is not from this page.") from None
    if ticked != set(shown["left_out"]):
        return False
    stamps = dict(shown["stamps"])
    # Undoing restores the stamps, so they alone would let a form be sent again.
    since = Decision.objects.filter(pk__gt=shown["newest_decision"], review__in=list(stamps))
    if since.filter(action=Decision.Action.UNDO).exists():
        raise Conflict("A decision on this campaign has been undone since you opened it.")
    action, reason = request.POST.get("action", ""), request.POST.get("reason", "")
    made = decide_reviews(stamps=stamps, moderator=moderator, action=action, reason=reason)
    text = f"{made[0].get_action_display()} {len(made):,} review{pluralize(len(made))}."
    offer_undo(request, text, batch=made[0].batch)
    return True
