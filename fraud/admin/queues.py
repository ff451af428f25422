"""Which reviews a moderator is looking through, and in what order."""

from django import forms
from django.db.models import Count, F, Q, QuerySet

from reviews.models import Queue, Review, State

EVERYTHING = "all"


class QueueFilter(forms.Form):
    queue = forms.ChoiceField(choices=[*Queue.choices, (EVERYTHING, "All reviews")], required=False)
    q = forms.CharField(label="Search", required=False, max_length=200)
    stars = forms.TypedChoiceField(
        choices=[("", "Any rating"), *((n, "★" * n) for n in range(5, 0, -1))], coerce=int, required=False
    )
    purchase = forms.ChoiceField(
        choices=[("", "Any purchase"), ("yes", "Verified purchase"), ("no", "No purchase")], required=False
    )
    risk = forms.TypedChoiceField(
        choices=[("", "Any risk"), *((n, f"{n}% and over") for n in (50, 75, 90, 99))], coerce=int, required=False
    )

    @property
    def chosen_queue(self) -> str:
        self.is_valid()
        return self.cleaned_data.get("queue") or Queue.HELD

    def reviews(self) -> QuerySet[Review]:
        if self.chosen_queue == EVERYTHING:
            reviews = Review.objects.exclude(state=State.DELETED).order_by("-pk")
        else:
            riskiest_first = F("assessment__probability").desc(nulls_last=True)
            reviews = Review.objects.filter(queue=self.chosen_queue).order_by(riskiest_first, "pk")
        wanted = self.cleaned_data
        if words := wanted.get("q"):
            fields = ("title", "text", "product__name", "author__display_name")
            reviews = reviews.filter(Q(*((f"{field}__icontains", words) for field in fields), _connector=Q.OR))
        if wanted.get("stars"):
            reviews = reviews.filter(stars=wanted["stars"])
        if wanted.get("purchase"):
            reviews = reviews.filter(order__isnull=wanted["purchase"] == "no")
        if wanted.get("risk"):
            reviews = reviews.filter(assessment__probability__gte=wanted["risk"] / 100)
        return reviews


def queue_counts() -> list[tuple[str, str, int]]:
    """Each queue's value, label and length."""
    counts = dict(Review.objects.filter(queue__in=Queue.values).values_list("queue").annotate(Count("pk")))
    return [(value, str(label), counts.get(value, 0)) for value, label in Queue.choices]
