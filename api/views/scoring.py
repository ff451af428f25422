"""Scoring for other shops. A review has the columns that docs/auditing.md lists."""

from datetime import UTC, datetime
from typing import Any
from uuid import uuid4

from django.http import Http404
from drf_spectacular.utils import OpenApiExample, PolymorphicProxySerializer, extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.response import Response
from rest_framework.views import APIView

from api.access import ScoringClient
from api.parsing import body_of, checked
from api.views.verdicts import Explained
from fraud.clients import forget_for_client, label_for_client, score_for_client
from fraud.models import ClientReview
from reviews.models.reviews import whole_text
from reviews.networks import network_of

MOST_REVIEWS = 100
MOST_READ = 21_000  # characters
NEVER = "never"
UNKNOWN_ID = "You have sent no review with that review_id."


class Moment(serializers.DateTimeField):
    def __init__(self, **options: Any) -> None:
        super().__init__(default_timezone=UTC, **options)

    def to_internal_value(self, value: Any) -> Any:
        moment: datetime = super().to_internal_value(value)
        if not 1970 <= moment.year < 2200:
            raise serializers.ValidationError("This must be in the years 1970 to 2199.")
        return moment


@extend_schema_field({"anyOf": [{"type": "string", "format": "date-time"}, {"type": "string", "enum": [NEVER]}]})
class MomentOrNever(Moment):
    def to_internal_value(self, value: Any) -> Any:
        return NEVER if value == NEVER else super().to_internal_value(value)


def _optional(kind: Any, **options: Any) -> Any:
    return kind(required=False, allow_null=True, **options)


def _words(max_length: int | None = 500, **options: Any) -> Any:
    return _optional(serializers.CharField, allow_blank=True, max_length=max_length, **options)


class ReviewToScore(serializers.Serializer):
    """Everything is optional. What is missing or null is unknown, and unknown is never evidence."""

    review_id = _words(200, help_text="Sending an id again replaces that review. Without one, an id is made for you.")
    reviewer_id, product_id, seller_id = _words(source="reviewer"), _words(source="product"), _words(source="seller")
    rating = _optional(serializers.IntegerField, source="stars", min_value=1, max_value=5)
    title, text, product_text = _words(None), _words(None), _words(None)
    created_at, text_written_at = _optional(Moment, source="at"), _optional(Moment, source="written_at")
    verified_purchase = _optional(serializers.BooleanField, source="paid")
    ordered_at, refunded_at = _optional(Moment), _optional(Moment)
    account_created_at = _optional(Moment, source="opened_at")
    email_confirmed_at = _optional(MomentOrNever, source="confirmed_at")
    name_changed_at = _optional(serializers.ListField, source="renamed_at", child=Moment(), max_length=100)
    ip, network, device, address = _words(), _words(), _words(), _words()
    location, delivery_country, category = _words(), _words(), _words()
    interests = _optional(serializers.ListField, child=serializers.CharField(max_length=500), max_length=100)
    category_orders = _optional(serializers.IntegerField, min_value=0, max_value=10**9)

    def validate_ip(self, ip: str | None) -> str | None:
        try:
            return ip and network_of(ip)
        except ValueError:
            raise serializers.ValidationError("This is not an IP address.") from None

    def to_internal_value(self, data: Any) -> dict[str, Any]:
        """As the columns of the scorer's history."""
        given = super().to_internal_value(data)
        if unknown := sorted(data.keys() - self.fields.keys()):
            raise serializers.ValidationError({name: ["There is no such field."] for name in unknown[:20]})
        review = {name: value for name, value in given.items() if value not in (None, "")}
        review.setdefault("review_id", str(uuid4()))
        review.setdefault("network", review.pop("ip", None))
        if given.get("title") is not None or given.get("text") is not None:
            review["text"] = whole_text(review.pop("title", ""), review.get("text", ""))[:MOST_READ]
        if "product_text" in review:
            review["product_text"] = review["product_text"][:MOST_READ]
        if review.get("confirmed_at") == NEVER:
            review |= {"confirmed_at": None, "confirmed": False}
        for name in review.keys() & {"location", "delivery_country", "category"}:
            review[name] = review[name].casefold()
        if "interests" in review:
            review["interests"] = [interest.casefold() for interest in review["interests"]]
        return review


class BatchToScore(serializers.Serializer):
    reviews = serializers.ListField(child=ReviewToScore(), min_length=1, max_length=MOST_REVIEWS)

    def to_internal_value(self, data: Any) -> dict[str, Any]:
        # The field would count them only after checking every one.
        if isinstance(data["reviews"], list) and len(data["reviews"]) > MOST_REVIEWS:
            raise serializers.ValidationError({"reviews": [f"Send at most {MOST_REVIEWS} reviews at a time."]})
        return super().to_internal_value(data)

    def validate_reviews(self, reviews: list[dict[str, Any]]) -> list[dict[str, Any]]:
        if len({review["review_id"] for review in reviews}) < len(reviews):
            raise serializers.ValidationError("Two of these reviews have the same review_id.")
        return reviews


class Verdict(Explained):
    review_id = serializers.CharField()
    fake_probability = serializers.FloatField()
    verdict = serializers.ChoiceField(["publish", "hold"])


class Verdicts(serializers.Serializer):
    results = Verdict(many=True)


class ReviewId(serializers.Serializer):
    review_id = serializers.CharField(max_length=200)


class Label(ReviewId):
    label = serializers.ChoiceField(["fake", "genuine"], allow_null=True, help_text="Null withdraws it.")  # type: ignore[assignment]


class Scoring(APIView):
    permission_classes = [ScoringClient]

    @extend_schema(
        summary=f"Score one review, or up to {MOST_REVIEWS}",
        request=PolymorphicProxySerializer("ToScore", [ReviewToScore, BatchToScore], None),
        responses=PolymorphicProxySerializer("Scored", [Verdict, Verdicts], None),
        examples=[OpenApiExample("One review", {"review_id": "r1", "rating": 5, "text": "Best!"}, request_only=True)],
    )
    def post(self, request: Any) -> Response:
        client = request.auth.client
        if isinstance(request.data, dict) and "reviews" in request.data:
            return Response({"results": score_for_client(client=client, **body_of(request, BatchToScore))})
        return Response(score_for_client(client=client, reviews=[body_of(request, ReviewToScore)])[0])


class Feedback(APIView):
    permission_classes = [ScoringClient]

    @extend_schema(summary="Say what a review turned out to be", request=Label, responses={204: None})
    def post(self, request: Any) -> Response:
        given = body_of(request, Label)
        is_fake = {"fake": True, "genuine": False}.get(given["label"])
        try:
            label_for_client(client=request.auth.client, review_id=given["review_id"], is_fake=is_fake)
        except ClientReview.DoesNotExist:
            raise Http404(UNKNOWN_ID) from None
        return Response(status=204)


class ScoredReview(APIView):
    permission_classes = [ScoringClient]

    @extend_schema(summary="Erase a review and its label", responses={204: None})
    def delete(self, request: Any, review_id: str) -> Response:
        try:
            forget_for_client(client=request.auth.client, **checked({"review_id": review_id}, ReviewId))
        except ClientReview.DoesNotExist:
            raise Http404(UNKNOWN_ID) from None
        return Response(status=204)
