"""Reviews, as customers read and write them. Nothing here comes from the scorer."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.response import Response
from rest_framework.views import APIView

from api.access import Customer, Visitor
from api.paging import Paging, page, page_shape
from api.parsing import body_of, query_of
from reviews.listing import NEWEST
from reviews.models import Reason, Review, State
from reviews.models.responses import MAX_MESSAGE
from reviews.models.reviews import MAX_TEXT, MAX_TITLE
from reviews.reading import MOST_HELPFUL, SHOWN, published_reviews, reviews_by
from reviews.responding import appeal_review, report_review, vote_on_review, withdraw_vote
from reviews.writing import delete_review, edit_review, submit_review
from shop.listings import LISTED
from shop.operations import limits
from shop.operations.clients import client_address

ORDERS = {"helpful": MOST_HELPFUL, "newest": NEWEST}
WORDS = ["id", "stars", "title", "text", "created_at", "edited_at", "is_verified", "is_incentivised", "reply"]


class ReviewOut(serializers.ModelSerializer):
    author = serializers.CharField(source="author_name")
    reply = serializers.CharField(source="reply_text", allow_null=True, help_text="The shop's public answer.")
    helpful_votes = serializers.SerializerMethodField()

    class Meta:
        model = Review
        fields = [*WORDS, "author", "is_by_staff", "imported_from", "helpful_votes", "unhelpful_votes"]

    def get_helpful_votes(self, review: Review) -> int:
        return review.helpful_votes + review.unhelpful_votes  # the column is net of the unhelpful ones


class OwnReview(serializers.ModelSerializer):
    product = serializers.CharField(source="product.slug")
    reply = serializers.CharField(source="reply_text", allow_null=True)
    rejected_for = serializers.SerializerMethodField()
    appealed_at = serializers.DateTimeField(allow_null=True)

    class Meta:
        model = Review
        fields = [*WORDS, "product", "state", "rejected_for", "appealed_at"]

    def get_rejected_for(self, review: Review) -> str | None:
        return review.decision.reason if review.decision and review.state == State.REJECTED else None


class Wording(serializers.Serializer):
    stars = serializers.IntegerField(min_value=1, max_value=5)
    title = serializers.CharField(max_length=MAX_TITLE, allow_blank=True, default="")
    text = serializers.CharField(max_length=MAX_TEXT, allow_blank=True, default="")
    is_incentivised = serializers.BooleanField(default=False, help_text="The author got something for writing it.")


class NewReview(Wording):
    product = serializers.SlugField()


class ReviewFilter(Paging):
    stars = serializers.IntegerField(min_value=1, max_value=5, required=False)
    sort = serializers.ChoiceField(list(ORDERS), default="helpful")


class NewVote(serializers.Serializer):
    helpful = serializers.BooleanField()


class NewReport(serializers.Serializer):
    reason = serializers.ChoiceField(Reason.choices)


class NewAppeal(serializers.Serializer):
    message = serializers.CharField(max_length=MAX_MESSAGE, allow_blank=True, default="")


class ProductReviews(APIView):
    permission_classes = [Visitor]

    @extend_schema(summary="List published reviews", parameters=[ReviewFilter], responses=page_shape(ReviewOut))
    def get(self, request: Any, slug: str) -> Response:
        wanted = query_of(request, ReviewFilter)
        reviews = published_reviews(get_object_or_404(LISTED, slug=slug)).order_by(*ORDERS[wanted["sort"]])
        return page(request, ReviewOut, reviews.filter(stars=wanted["stars"]) if "stars" in wanted else reviews)


class OneReview(APIView):
    permission_classes = [Visitor]

    @extend_schema(summary="Read a published review", responses=ReviewOut)
    def get(self, request: Any, pk: int) -> Response:
        return Response(ReviewOut(_published(pk)).data)


class Vote(APIView):
    permission_classes = [Customer]

    @extend_schema(summary="Say whether a review helped", request=NewVote, responses=ReviewOut)
    def put(self, request: Any, pk: int) -> Response:
        limits.VOTES.spend(request.user.pk)
        vote_on_review(review=_published(pk), voter=request.user, **body_of(request, NewVote))
        return Response(ReviewOut(_published(pk)).data)

    @extend_schema(summary="Withdraw your vote", responses={200: ReviewOut})
    def delete(self, request: Any, pk: int) -> Response:
        limits.VOTES.spend(request.user.pk)
        withdraw_vote(review=_published(pk), voter=request.user)
        return Response(ReviewOut(_published(pk)).data)


class Report(APIView):
    permission_classes = [Customer]

    @extend_schema(summary="Ask a moderator to look", request=NewReport, responses={204: None})
    def post(self, request: Any, pk: int) -> Response:
        review, report = _published(pk), body_of(request, NewReport)
        limits.REPORTS.spend(request.user.pk)
        report_review(review=review, reporter=request.user, **report)
        return Response(status=204)


class MyReviews(APIView):
    permission_classes = [Customer]

    @extend_schema(summary="List your reviews, in any state", parameters=[Paging], responses=page_shape(OwnReview))
    def get(self, request: Any) -> Response:
        return page(request, OwnReview, reviews_by(request.user).select_related("product").order_by(*NEWEST))

    @extend_schema(summary="Review a product that you paid for", request=NewReview, responses={201: OwnReview})
    def post(self, request: Any) -> Response:
        wording = body_of(request, NewReview)
        product = get_object_or_404(LISTED, slug=wording.pop("product"))
        limits.REVIEWS.spend(request.user.pk)
        review = submit_review(author=request.user, product=product, ip=client_address(request), **wording)
        return Response(OwnReview(_own(request, review.pk)).data, 201)


class MyReview(APIView):
    permission_classes = [Customer]

    @extend_schema(summary="Read your review", responses=OwnReview)
    def get(self, request: Any, pk: int) -> Response:
        return Response(OwnReview(_own(request, pk)).data)

    @extend_schema(summary="Replace your review, which is checked again", request=Wording, responses=OwnReview)
    def put(self, request: Any, pk: int) -> Response:
        review, wording = _own(request, pk), body_of(request, Wording)
        limits.REVIEWS.spend(request.user.pk)
        edit_review(review=review, author=request.user, ip=client_address(request), **wording)
        return self.get(request, pk)

    @extend_schema(summary="Delete your review", responses={204: None})
    def delete(self, request: Any, pk: int) -> Response:
        delete_review(review=_own(request, pk), author=request.user)
        return Response(status=204)


class Appeal(APIView):
    permission_classes = [Customer]

    @extend_schema(summary="Appeal for a held or rejected review", request=NewAppeal, responses=OwnReview)
    def post(self, request: Any, pk: int) -> Response:
        appeal_review(review=_own(request, pk), author=request.user, **body_of(request, NewAppeal))
        return Response(OwnReview(_own(request, pk)).data)


def _published(pk: int) -> Review:
    return get_object_or_404(SHOWN, pk=pk, product__is_listed=True)


def _own(request: Any, pk: int) -> Review:
    return get_object_or_404(reviews_by(request.user).select_related("product"), pk=pk)
