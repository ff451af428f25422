"""The seller queue, and the screen that decides a seller."""

from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.db.models import Count, F, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path

from fraud.admin.queues import MOST_COUNTED
from fraud.admin.screens import Screen, page_number
from fraud.deep import HOW_TO_INSTALL, has_deep
from fraud.models.sellers import Photo, PhotoCheck, PhotoMatch, SellerCase, SellerDecision
from fraud.sellers.cases import case_of, decide_seller, stamp_of
from reviews.models import Decision, Review
from reviews.models.decisions import MEANS_FAKE
from reviews.moderation import Conflict
from shop.models import Seller

PAGE = 25
MOST_PAIRS = 24
SAMPLE = 6  # photos of each of two sellers who look alike
MOST_REVIEWS = 5_000  # of one seller, so that the page's cost has a bound
LISTS = {"waiting": "Waiting", "suspended": "Suspended", "log": "Decisions"}


@admin.register(SellerCase)
class Sellers(Screen[SellerCase]):
    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("", view(self.queue), name="fraud_sellercase_changelist"),
            path("<int:seller_id>/", view(self.seller), name="fraud_sellercase_change"),
            path("photos/<int:photo_id>/", view(self.kept_image), name="fraud_sellercase_photo"),
        ]

    def queue(self, request: HttpRequest) -> HttpResponse:
        self.moderator(request)
        page, shown = page_number(request), request.GET.get("list", "")
        waiting = SellerCase.objects.filter(is_queued=True).select_related("seller", "resembles")
        strongest = (F("resembles").desc(nulls_last=True), "-reused_photos", F("probability").desc(nulls_last=True))
        shown = shown if shown in LISTS else "waiting"
        listed = {
            "waiting": waiting.order_by(*strongest, "pk"),
            "suspended": Seller.objects.filter(is_suspended=True).order_by("name", "pk"),
            "log": SellerDecision.objects.select_related("seller", "moderator").order_by("-pk"),
        }[shown]
        rows = list(listed[(page - 1) * PAGE : page * PAGE + 1])
        context = {
            "lists": LISTS,
            "shown": shown,
            "rows": rows[:PAGE],
            "more": rows[PAGE:],
            "page": page,
            "how_to_install": "" if has_deep() else HOW_TO_INSTALL,
            "is_lone_seller": Seller.objects.all()[:2].count() < 2,
            "unchecked": Photo.objects.filter(encoder="")[:MOST_COUNTED].count(),
            "check": PhotoCheck.objects.first(),
        }
        return self.page(request, "fraud/sellers.html", title="Sellers", **context)

    def seller(self, request: HttpRequest, seller_id: int) -> HttpResponse:
        moderator, seller = self.moderator(request), get_object_or_404(Seller, pk=seller_id)
        if request.method == "POST":
            action, stamp = request.POST.get("action", ""), request.POST.get("stamp", "")
            try:
                made = decide_seller(seller_id=seller.pk, moderator=moderator, action=action, stamp=stamp)
            except (Conflict, ValidationError) as refusal:
                messages.error(request, f"Nothing was changed. {refusal.args[0]}")
                return redirect(request.path)
            messages.success(request, f"{made.get_action_display()} {seller}.")
            return redirect("admin:fraud_sellercase_changelist")
        case = case_of(seller)
        context = {
            "seller": seller,
            "case": case,
            "stamp": stamp_of(case),
            "reused": _pairs(later__seller=seller),
            "taken": _pairs(first__seller=seller),
            "samples": [(each, _sample(each)) for each in (seller, case.resembles) if each],
            "reviews": _review_counts(seller),
            "decisions": seller.decisions.select_related("moderator").order_by("-pk")[:PAGE],
        }
        return self.page(request, "fraud/seller.html", title=seller.name, **context)

    def kept_image(self, request: HttpRequest, photo_id: int) -> HttpResponse:
        self.moderator(request)
        photo = get_object_or_404(Photo, pk=photo_id, picture=None)
        return HttpResponse(bytes(photo.kept_image), content_type="image/webp")


def _pairs(**whose: Seller) -> list[PhotoMatch]:
    matches = PhotoMatch.objects.filter(**whose).exclude(first__seller=F("later__seller"))
    matches = matches.select_related(
        "first__seller", "later__seller", "first__picture__product", "later__picture__product"
    )
    matches = matches.defer("first__code", "later__code", "first__kept_image", "later__kept_image")
    return list(matches.order_by("-later", "-strength")[:MOST_PAIRS])


def _sample(seller: Seller) -> list[Photo]:
    return list(seller.photos.select_related("picture__product").defer("code", "kept_image").order_by("-pk")[:SAMPLE])


def _review_counts(seller: Seller) -> dict[str, int]:
    newest = Review.objects.filter(product__seller=seller).order_by("-pk").values("pk")[:MOST_REVIEWS]
    fake = Q(decision__action=Decision.Action.REJECT, decision__reason__in=MEANS_FAKE)
    counts = Review.objects.filter(pk__in=newest).aggregate(
        total=Count("pk"), fake=Count("pk", filter=fake), waiting=Count("pk", filter=Q(queue__gt=""))
    )
    return counts | {"is_capped": counts["total"] == MOST_REVIEWS}
