"""The sets of reviews that the corpus explorer shows: the shop's own labels, and uploaded ones."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from statistics import median
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db.models import F, QuerySet
from django.db.models.functions import Length

from fraud.models.lab import Corpus
from fraud.reports.charts import Axis, Line, line_chart
from fraud.reports.dashboard import Share
from fraud.scoring.sources import label_of
from reviews.models import Decision, Revision, State
from shop.background import NoAnswer, TaskFailed, ask

MOST_BYTES = 10 << 20
MOST_ROWS = 20_000
MOST_SETS = 20
MOST_DECISIONS = 5_000  # the newest, so that the page costs the same in a shop of any age
READ_WITHIN = 20  # seconds
CLASSES = {0: "Genuine", 1: "Fake", None: "Unlabelled"}
BINS = 20


def add_corpus(*, file: UploadedFile) -> Corpus:
    corpus = Corpus.objects.create(name=file.name or "", content=file.read())
    have_read(corpus=corpus)
    return corpus


def have_read(*, corpus: Corpus) -> None:
    """If no worker reads it, the file stays, and its page offers to try again."""
    with suppress(NoAnswer, TaskFailed):
        ask("fraud.lab.work.read_corpus", corpus.pk, timeout=READ_WITHIN)


def delete_corpus(*, corpus: Corpus) -> None:
    corpus.delete()


def reviews_of(corpus: Corpus | None) -> QuerySet[Any]:
    """Rows with a label, stars, a title and a text. With no set, the shop's, as they read when they were judged."""
    if corpus:
        return corpus.reviews.all()
    newest = Decision.objects.order_by("-pk").values("pk")[:MOST_DECISIONS]
    judged = Revision.objects.filter(review__decision__in=newest, number=F("review__decision__revision"))
    label = label_of("review__decision")
    return judged.exclude(review__state=State.DELETED).annotate(label=label).filter(label__isnull=False)


@dataclass(frozen=True)
class Summary:
    lengths: dict[str, list[int]]  # in characters, for each class

    @classmethod
    def of(cls, reviews: QuerySet[Any]) -> "Summary":
        lengths: dict[str, list[int]] = {name: [] for name in CLASSES.values()}
        for label, length in reviews.order_by().values_list("label", Length("title") + Length("text")):
            lengths[CLASSES[label]].append(length)
        return cls(lengths)

    @property
    def total(self) -> int:
        return sum(map(len, self.lengths.values()))

    def balance(self) -> list[tuple[str, Share]]:
        return [(name, Share(len(lengths), self.total)) for name, lengths in self.lengths.items() if lengths]

    def medians(self) -> list[tuple[str, float]]:
        return [(name, median(lengths)) for name, lengths in self.lengths.items() if lengths]

    def histogram(self) -> dict[str, Any]:
        """Each class's share at each length. The last bin takes the longest 2% too, which would flatten the rest."""
        every = sorted(length for lengths in self.lengths.values() for length in lengths)
        end = Axis("", high=max(BINS, every[int(len(every) * 0.98)])).ticks()[-1]
        width, lines = end / BINS, []
        for name, lengths in self.lengths.items():
            counts = Counter(min(int(length / width), BINS - 1) for length in lengths)
            steps = [(n, side) for n in range(BINS) for side in (0, 1) if lengths]
            lines.append(Line(name, [((n + side) * width, counts[n] / len(lengths)) for n, side in steps]))
        y = Axis("Share of the class", high=max(share for line in lines for _, share in line.points))
        return line_chart("Length by class", x=Axis("Characters", high=end, style=",.0f"), y=y, lines=lines)
