"""Voting on and reporting other people's reviews. Both end where the reader was."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from reviews.forms import ReportForm
from reviews.models import Review
from reviews.reading import SHOWN
from reviews.responding import report_review, vote_on_review, withdraw_vote
from shop.operations import limits
from shop.views.requests import CustomerRequest


@require_POST
def vote(request: HttpRequest, pk: int) -> HttpResponse:
    if not request.user.is_authenticated:
        messages.info(request, "Sign in, and then cast your vote.")
        return redirect_to_login(_place(request, pk))
    limits.VOTES.spend(request.user.pk)
    review, choice = _published(pk), request.POST.get("vote")
    if choice == "withdraw":
        withdraw_vote(review=review, voter=request.user)
        messages.success(request, "Your vote has been withdrawn.")
    elif choice in ("helpful", "unhelpful"):
        vote_on_review(review=review, voter=request.user, helpful=choice == "helpful")
        messages.success(request, "Your vote has been counted.")
    else:
        raise BadRequest("A vote is helpful, unhelpful or withdraw.")
    return redirect(_place(request, pk))


@never_cache
@login_required
def report(request: CustomerRequest, pk: int) -> HttpResponse:
    review, place = _published(pk), _place(request, pk)
    form = ReportForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        limits.REPORTS.spend(request.user.pk)
        report_review(review=review, reporter=request.user, **form.cleaned_data)
        messages.success(request, "Thank you. A moderator will read the review.")
        return redirect(place)
    return render(request, "reviews/report.html", {"form": form, "review": review, "place": place})


def _published(pk: int) -> Review:
    return get_object_or_404(SHOWN, pk=pk, product__is_listed=True)


def _place(request: HttpRequest, pk: int) -> str:
    """The review on the page that the reader came from, if that is one of ours."""
    page = request.GET.get("next", "").partition("#")[0]
    if not (page.startswith("/") and page.isprintable() and url_has_allowed_host_and_scheme(page, allowed_hosts=None)):
        page = reverse("review", args=[pk])
    return f"{page}#review-{pk}"
