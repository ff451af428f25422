"""The moderators' queues, and their decisions."""

from typing import Any
from uuid import UUID

from django.db.models import Prefetch, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.response import Response
from rest_framework.views import APIView

from api.access import Moderator
from api.paging import Paging, page, page_shape
from api.parsing import body_of, id_field, query_of
from api.views.verdicts import Explained
from fraud.admin.queues import EVERYTHING, QueueFilter
from fraud.models.verdicts import current_verdict
from reviews.models import Appeal, Decision, Queue, Reason, Review, State
from reviews.moderation import MOST_AT_ONCE, Action, decide_reviews, undo_decisions

CASES: QuerySet = (
    Review.objects.exclude(state=State.DELETED)
    .select_related("author", "product", "assessment__verdict")
    .prefetch_related(Prefetch("appeals", Appeal.objects.filter(answer=None), to_attr="open_appeals"))
)


class Score(Explained):
    fake_probability = serializers.FloatField(source="probability")

    def get_attribute(self, review: Review) -> Any:
        return current_verdict(review)


class Case(serializers.ModelSerializer):
    product = serializers.CharField(source="product.slug")
    author = serializers.CharField(source="author.display_name")
    queue = serializers.CharField(help_text="Empty if it waits in none.")
    score = Score(allow_null=True, help_text="Null until its present wording has been scored.")
    appeal = serializers.SerializerMethodField()

    class Meta:
        model = Review
        fields = [
            *"id stamp product author stars title text is_verified created_at edited_at".split(),
            *"state queue queued_at open_reports appeal score".split(),
        ]

    def get_appeal(self, review: Any) -> str | None:
        return next((each.message for each in review.open_appeals if each.revision == review.revision), None)


class CaseFilter(Paging):
    queue = serializers.ChoiceField([*Queue.values, EVERYTHING], default=Queue.HELD.value)
    q = serializers.CharField(max_length=200, required=False, help_text="In the review, its product or its author.")
    stars = serializers.IntegerField(min_value=1, max_value=5, required=False)
    purchase = serializers.ChoiceField(["yes", "no"], required=False)
    risk = serializers.ChoiceField([50, 75, 90, 99], required=False, help_text="The least risk, in percent.")


class Cases(QueueFilter):
    def longest_waiting_first(self) -> QuerySet[Review]:
        self.is_valid()
        return CASES & self.matching()


class Stamped(serializers.Serializer):
    id = id_field()
    stamp = serializers.CharField(max_length=50, help_text="As it was when you read the review.")


class NewDecision(serializers.Serializer):
    action = serializers.ChoiceField([Action.APPROVE.value, Action.REJECT.value])
    reason = serializers.ChoiceField(Reason.choices, required=False, help_text="Needed to reject.")
    reviews = serializers.ListField(child=Stamped(), min_length=1, max_length=MOST_AT_ONCE)


class DecisionOut(serializers.ModelSerializer):
    moderator = serializers.CharField(source="moderator.display_name")
    action, reason = serializers.CharField(), serializers.CharField()

    class Meta:
        model = Decision
        fields = ["id", "review", "revision", "action", "reason", "moderator", "created_at", "batch"]


class Decided(serializers.Serializer):
    batch = serializers.UUIDField()
    decisions = DecisionOut(many=True)


class DecisionFilter(Paging):
    review = id_field(required=False)
    batch = serializers.UUIDField(required=False)


class Queues(APIView):
    permission_classes = [Moderator]

    @extend_schema(summary="List a queue, longest waiting first", parameters=[CaseFilter], responses=page_shape(Case))
    def get(self, request: Any) -> Response:
        return page(request, Case, Cases(query_of(request, CaseFilter)).longest_waiting_first())


class OneCase(APIView):
    permission_classes = [Moderator]

    @extend_schema(summary="Read a review with its score", responses=Case)
    def get(self, request: Any, pk: int) -> Response:
        return Response(Case(get_object_or_404(CASES, pk=pk)).data)


class Decisions(APIView):
    permission_classes = [Moderator]

    @extend_schema(summary="Read the log", parameters=[DecisionFilter], responses=page_shape(DecisionOut))
    def get(self, request: Any) -> Response:
        wanted = query_of(request, DecisionFilter)
        log = Decision.objects.filter(**{name: wanted[name] for name in ("review", "batch") if name in wanted})
        return page(request, DecisionOut, log.select_related("moderator").order_by("-id"))

    @extend_schema(summary="Decide all of these reviews, or none", request=NewDecision, responses={201: Decided})
    def post(self, request: Any) -> Response:
        decision = body_of(request, NewDecision)
        stamps = {review["id"]: review["stamp"] for review in decision.pop("reviews")}
        return _decided(decide_reviews(stamps=stamps, moderator=request.user, **decision))


class Undo(APIView):
    permission_classes = [Moderator]

    @extend_schema(summary="Undo a batch of decisions", request=None, responses={201: Decided})
    def post(self, request: Any, batch: UUID) -> Response:
        if not Decision.objects.filter(batch=batch).exists():
            raise Http404("There is no such decision.")
        return _decided(undo_decisions(batch=batch, moderator=request.user))


def _decided(decisions: list[Decision]) -> Response:
    return Response(Decided({"batch": decisions[0].batch, "decisions": decisions}).data, 201)
