"""An author's own reviews."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.forms import model_to_dict
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from reviews.forms import AppealForm, ReviewForm
from reviews.models import Review
from reviews.reading import reviews_by
from reviews.responding import appeal_review
from reviews.views.origin import with_origin
from reviews.writing import ReviewRefused, check_may_review, delete_review, edit_review, submit_review
from shop.listings import LISTED, cover_of
from shop.operations import limits
from shop.views.requests import CustomerRequest

PAGE_SIZE = 20


@never_cache
@login_required
def my_reviews(request: CustomerRequest) -> HttpResponse:
    reviews = reviews_by(request.user).select_related("product").annotate(cover=cover_of("product"))
    page = Paginator(reviews.order_by("-created_at", "-id"), PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "reviews/mine.html", {"page": page})


@never_cache
@login_required
@with_origin
def write(request: CustomerRequest, slug: str, ip: str, device: str) -> HttpResponse:
    product = get_object_or_404(LISTED, slug=slug)
    if existing := reviews_by(request.user).filter(product=product).first():
        messages.info(request, "You have reviewed this product. You can change your review here.")
        return redirect("edit_review", existing.pk)
    form = ReviewForm(request.POST if request.method == "POST" else None)
    try:
        if form.is_valid():
            limits.REVIEWS.spend(request.user.pk)
            review = submit_review(author=request.user, product=product, ip=ip, device=device, **form.cleaned_data)
            return _show(review)
        check_may_review(author=request.user, product=product)
    except ReviewRefused as refusal:
        return render(request, "reviews/refused.html", {"product": product, "refusal": refusal}, status=403)
    return render(request, "reviews/form.html", {"form": form, "product": product})


@never_cache
@login_required
@with_origin
def edit(request: CustomerRequest, pk: int, ip: str, device: str) -> HttpResponse:
    review = _own(request, pk)
    current = model_to_dict(review, list(ReviewForm.base_fields))
    form = ReviewForm(request.POST if request.method == "POST" else None, initial=current)
    if form.is_valid():
        limits.REVIEWS.spend(request.user.pk)
        return _show(edit_review(review=review, author=request.user, ip=ip, device=device, **form.cleaned_data))
    return render(request, "reviews/form.html", {"form": form, "product": review.product, "review": review})


@never_cache
@login_required
def delete(request: CustomerRequest, pk: int) -> HttpResponse:
    review = _own(request, pk)
    if request.method == "POST":
        delete_review(review=review, author=request.user)
        messages.success(request, "Your review has been deleted.")
        return redirect("my_reviews")
    return render(request, "reviews/delete.html", {"review": review})


@never_cache
@login_required
def appeal(request: CustomerRequest, pk: int) -> HttpResponse:
    review = _own(request, pk)
    form = AppealForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            appeal_review(review=review, author=request.user, **form.cleaned_data)
        except ReviewRefused as refusal:
            messages.info(request, str(refusal))
        else:
            messages.success(request, "Your appeal has been sent. A person will decide, and we will email you.")
        return redirect("review", pk)
    return render(request, "reviews/appeal.html", {"form": form, "review": review})


def _own(request: CustomerRequest, pk: int) -> Review:
    return get_object_or_404(reviews_by(request.user).select_related("product"), pk=pk)


def _show(review: Review) -> HttpResponse:
    product = review.product
    return redirect(f"{product.get_absolute_url()}#your-review" if product.is_listed else "my_reviews")
