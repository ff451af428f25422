"""The text lab and the corpus explorer."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from fraud import deep
from fraud.admin.screens import Screen
from fraud.lab import corpus as corpora
from fraud.models import Verdict
from fraud.models.lab import Corpus, Lab
from fraud.models.lstm import Lstm
from reviews.forms import ParagraphsField
from reviews.models.reviews import MAX_TEXT, MAX_TITLE, whole_text
from shop.background import NoAnswer, TaskFailed, ask, enqueue
from shop.operations.limits import MINUTE, Limit, RateLimited
from shop.substrings import has_part

PAGE = 25
ANSWER_WITHIN = 10  # seconds
TRAININGS = Limit("requests to train the LSTM", 1, 10 * MINUTE)
TRAINING_QUEUED = "Training is queued. If no reading appears, the slow worker's log says why, such as too few labels."
SETS = Corpus.objects.defer("content")
# All made up.
SAMPLES = {
    "Plain account": "Bought this kettle in March for a small kitchen. It boils a litre in about three minutes and "
    "the lid opens wide enough to scrub inside. The cord is short, so it has to sit next to the socket.",
    "Gushing praise": "I absolutely love it! This is the best, most amazing thing I have ever bought in my life! "
    "My family and I are so happy! Perfect, perfect, perfect! Everyone must buy it now!",
    "Advert": "Why pay this much? Get the same one at half price from www.cheap-kettles.example with code SAVE50, "
    "or message us on WhatsApp for a free gift.",
    "Machine style": "This kettle seamlessly combines elegant design with exceptional performance. Whether you're "
    "brewing a morning coffee or unwinding with tea, it delivers consistent results. Overall, it is a thoughtful "
    "addition to any modern kitchen, and I highly recommend it to anyone seeking both style and functionality.",
    "Gibberish": "asdkj qwpeoi zxmcnv lkjhg fdsaq poiuyt mnbvc xzlkj hgfds",
    "Too short": "Works fine.",
    "Chinese account": "水壶用了两个星期，烧一升水大概四分钟，壶盖有点紧，电源线偏短，放在厨房插座旁边刚好够用。",
    "Chinese advert": "同款只要半价，加微信 example0000 领取优惠券，好评返现，数量有限，先到先得！",
}


class TextForm(forms.Form):
    text = ParagraphsField(label="Review", max_length=MAX_TITLE + 1 + MAX_TEXT, widget=forms.Textarea({"rows": 5}))


class SetForm(forms.Form):
    file = forms.FileField(
        max_length=255,
        help_text=f"CSV, TSV or xlsx, up to {corpora.MOST_BYTES >> 20} MB and {corpora.MOST_ROWS:,} reviews. "
        "It needs a column named text, and may have label (fake or genuine), title and rating.",
    )

    def clean_file(self) -> UploadedFile:
        if self.cleaned_data["file"].size > corpora.MOST_BYTES:
            raise forms.ValidationError(f"The file is larger than {corpora.MOST_BYTES >> 20} MB. Upload a part of it.")
        if SETS.count() >= corpora.MOST_SETS:
            raise forms.ValidationError(f"There are already {corpora.MOST_SETS} sets. Delete one first.")
        return self.cleaned_data["file"]


class CorpusFilter(forms.Form):
    q = forms.CharField(label="Search", required=False, max_length=200)
    label = forms.ChoiceField(label="Class", choices=[("", "Any"), (0, "Genuine"), (1, "Fake")], required=False)
    stars = forms.ChoiceField(choices=[("", "Any"), *((n, "★" * n) for n in range(5, 0, -1))], required=False)
    before = forms.IntegerField(required=False, min_value=1, widget=forms.HiddenInput)

    def narrow(self, reviews: QuerySet[Any]) -> QuerySet[Any]:
        if not self.is_valid():
            return reviews.none()
        wanted = {name: value for name, value in self.cleaned_data.items() if value}
        if words := wanted.pop("q", None):
            reviews = reviews.filter(has_part(words, "title", "text"))
        if before := wanted.pop("before", None):
            reviews = reviews.filter(pk__lt=before)
        return reviews.filter(**wanted).order_by("-pk")


@admin.register(Lab)
class LabScreen(Screen[Lab]):
    def get_urls(self) -> list[URLPattern]:
        routes: list[tuple[str, Any, str]] = [
            ("", self.lab, "changelist"),
            ("train/", require_POST(self.train), "train"),
            ("corpus/", self.explore, "corpus"),
            ("corpus/review/<int:review_id>/", self.open_review, "review"),
            ("corpus/<int:corpus_id>/", self.explore, "set"),
            ("corpus/<int:corpus_id>/review/<int:review_id>/", self.open_review, "set_review"),
        ]
        return [path(route, self.admin_site.admin_view(view), name=f"fraud_lab_{name}") for route, view, name in routes]

    def lab(self, request: HttpRequest) -> HttpResponse:
        self.moderator(request)
        if sample := SAMPLES.get(request.GET.get("sample", "")):
            return self._judged(request, TextForm({"text": sample}), origin="This sample is made up.")
        return self._judged(request, TextForm(request.POST or None))

    def open_review(self, request: HttpRequest, review_id: int, corpus_id: int | None = None) -> HttpResponse:
        self.moderator(request)
        corpus = _corpus(corpus_id)
        review = get_object_or_404(corpora.reviews_of(corpus), pk=review_id)
        origin = f"{corpora.CLASSES[review.label]}, according to {corpus or 'a moderator'}."
        return self._judged(request, TextForm({"text": whole_text(review.title, review.text)}), origin=origin)

    def _judged(self, request: HttpRequest, form: TextForm, origin: str = "") -> HttpResponse:
        network = Lstm.objects.only("source", "created_at").order_by("pk").last()
        context = {"entry": form, "samples": SAMPLES, "origin": origin, "network": network}
        install = "" if deep.has_deep() else deep.HOW_TO_INSTALL
        answers = (
            _answers(form.cleaned_data["text"], with_lstm=bool(network and not install)) if form.is_valid() else {}
        )
        return self.page(request, "fraud/lab.html", title="Text lab", install=install, **context, **answers)

    def train(self, request: HttpRequest) -> HttpResponse:
        if not request.user.has_perm("fraud.change_policy"):
            raise PermissionDenied
        try:
            deep.require_deep()
            TRAININGS.spend("shop")
        except (deep.DeepMissing, RateLimited) as error:
            messages.error(request, str(error))
        else:
            enqueue("fraud.slow_tasks.lstm.train_on_decisions")
            messages.success(request, TRAINING_QUEUED)
        return redirect("admin:fraud_lab_changelist")

    def explore(self, request: HttpRequest, corpus_id: int | None = None) -> HttpResponse:
        self.moderator(request)
        corpus, upload = _corpus(corpus_id), SetForm()
        if corpus and "delete" in request.POST:
            corpora.delete_corpus(corpus=corpus)
            messages.success(request, f"Deleted {corpus}.")
            return redirect("admin:fraud_lab_corpus")
        if corpus and "read" in request.POST:
            corpora.have_read(corpus=corpus)
            return redirect(request.path)
        if request.method == "POST" and (upload := SetForm(request.POST, request.FILES)).is_valid():
            return redirect("admin:fraud_lab_set", corpora.add_corpus(file=upload.cleaned_data["file"]).pk)
        reviews, filters = corpora.reviews_of(corpus), CorpusFilter(request.GET)
        found = list(filters.narrow(reviews)[: PAGE + 1])
        context = {
            "corpus": corpus,
            "sets": SETS.order_by("-pk"),
            "upload": upload,
            "filters": filters,
            "summary": corpora.Summary.of(reviews),
            "most_decisions": f"{corpora.MOST_DECISIONS:,}",
            "rows": [(row, whole_text(row.title, row.text), corpora.CLASSES[row.label]) for row in found[:PAGE]],
            "older": found[PAGE - 1].pk if len(found) > PAGE else None,
        }
        return self.page(request, "fraud/corpus.html", title="Corpus explorer", **context)


def _corpus(corpus_id: int | None) -> Corpus | None:
    return None if corpus_id is None else get_object_or_404(SETS, pk=corpus_id)


def _answers(text: str, *, with_lstm: bool) -> dict[str, Any]:
    """The LSTM is asked apart, so that the verdict stands whatever becomes of it."""
    answers: dict[str, Any] = {"text": text}
    try:
        answers |= ask("fraud.lab.work.judge_text", text, timeout=ANSWER_WITHIN)
        answers["verdict"] = Verdict(**answers["verdict"])
        if with_lstm and not answers["words_needed"]:
            answers["lstm"] = ask("fraud.lab.lstm.lstm_reading", text, timeout=ANSWER_WITHIN)
    except NoAnswer:
        answers["trouble"] = "No worker answered. Check on the dashboard that one is running, then try again."
    except TaskFailed:
        answers["trouble"] = "The worker could not read this text. Its log has the cause."
    return answers
