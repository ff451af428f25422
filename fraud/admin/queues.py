"""Which reviews a moderator is looking through, and in what order."""

from django import forms
from django.db.models import F, Max, QuerySet

from fraud.models.verdicts import RISKY, Assessment
from reviews.models import Queue, Review, State
from shop.substrings import candidates, has_part

EVERYTHING = "all"
PAGE = 25
# A queue is taken this many at a time, longest waiting first, and sorted by risk within that. So a page costs the
# same whatever the backlog, and new risky cases cannot keep an old mild one waiting for ever.
ROUND = 20 * PAGE
MOST_COUNTED = 10_000
SEARCHED = ("title", "text", "product__name", "author__display_name")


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
    page = forms.IntegerField(min_value=1, max_value=100_000, required=False)

    @property
    def chosen_queue(self) -> str:
        self.is_valid()
        return self.cleaned_data.get("queue") or Queue.HELD

    @property
    def chosen_page(self) -> int:
        self.is_valid()
        return self.cleaned_data.get("page") or 1

    def round_ids(self) -> list[int]:
        """The round that the chosen page is in, in the order that it is worked through."""
        start = (self.chosen_page - 1) * PAGE // ROUND * ROUND
        ids = self.matching().values_list("pk", flat=True)[start : start + ROUND]
        if self.chosen_queue == EVERYTHING:
            return list(ids)
        riskiest_first = F("assessment__probability").desc(nulls_last=True)
        return list(Review.objects.filter(pk__in=ids).order_by(riskiest_first, "pk").values_list("pk", flat=True))

    def page_ids(self) -> tuple[list[int], bool]:
        """The chosen page, and whether there is another."""
        ids, end = self.round_ids(), self.chosen_page * PAGE
        start = (end - PAGE) % ROUND
        more = len(ids) > start + PAGE or (len(ids) == ROUND and self.matching()[end:].exists())
        return ids[start : start + PAGE], more

    def matching(self) -> QuerySet[Review]:
        if self.chosen_queue == EVERYTHING:
            reviews = Review.objects.exclude(state=State.DELETED).order_by("-pk")
        else:
            reviews = Review.objects.filter(queue=self.chosen_queue).order_by("queued_at", "pk")
        wanted = self.cleaned_data
        if wanted.get("stars"):
            reviews = reviews.filter(stars=wanted["stars"])
        if wanted.get("purchase"):
            reviews = reviews.filter(order__isnull=wanted["purchase"] == "no")
        if wanted.get("risk"):
            # SQLite uses a partial index only if the query repeats its condition.
            risky = Assessment.objects.filter(probability__gte=RISKY).filter(probability__gte=wanted["risk"] / 100)
            reviews = reviews.filter(pk__in=risky.values("review"))
        if words := wanted.get("q"):
            reviews = reviews.filter(has_part(words, *SEARCHED))
            if self.chosen_queue == EVERYTHING and not _are_common(reviews):
                reviews = reviews.filter(candidates(Review, words, *SEARCHED))
        return reviews


def _are_common(reviews: QuerySet[Review]) -> bool:
    """Whether a round of them is among the newest, where it is found sooner than an index could list them all."""
    newest = Review.objects.aggregate(id=Max("pk", default=0))["id"]
    return reviews.filter(pk__gt=newest - 10 * ROUND)[ROUND:].exists()


def queue_counts() -> list[tuple[str, str, int]]:
    """Each queue's value, label and length, up to MOST_COUNTED."""
    return [
        (queue, str(label), Review.objects.filter(queue=queue)[:MOST_COUNTED].count()) for queue, label in Queue.choices
    ]
