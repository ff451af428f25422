"""The lab's work, which pages ask of a worker: judging a text by itself, and reading an uploaded set."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from django.db import transaction

from fraud.core.features import adverts, copies, gibberish, machine, measure, wording
from fraud.core.history import History
from fraud.core.text.highlights import highlights
from fraud.core.verdicts import Scores
from fraud.core.view import View
from fraud.files.cells import parse_label, parse_stars, parsed_column
from fraud.files.layouts import read_layout
from fraud.lab.corpus import MOST_ROWS
from fraud.learning import live_model
from fraud.models import Policy
from fraud.models.lab import Corpus, CorpusReview
from reviews.models.reviews import MAX_TEXT, whole_text
from shop.files.sheets import BadFile, ending_of

TEXT_FEATURES = {module.FEATURE.name for module in (wording, adverts, gibberish, machine)}


def judge_text(text: str) -> dict[str, Any]:
    """The fields of a verdict from the live model, which is told nothing but the text. Nothing is stored."""
    model, name = live_model(Policy.current())
    measured = measure(View.whole(History.of(1, {"text": [text]}), taught=model.taught))
    # Copies were not looked for, so finding none is no evidence.
    scores = Scores(model, measured | {term.name: np.full(1, np.nan) for term in copies.FEATURE.terms})
    measurements, [flags] = scores.known(0), scores.flags()
    # An advert or a mashed keyboard is plain at any length.
    is_too_short = measurements["words"] < wording.ENOUGH_WORDS and set(flags) <= set(wording.FEATURE.flags)
    return {
        "words_needed": wording.ENOUGH_WORDS if is_too_short else None,
        "verdict": {
            "model_version": name,
            "probability": scores.probability[0].item(),
            "base": model.base,
            "evidence": [part for part in scores.evidence(0) if part["terms"] or part["feature"] in TEXT_FEATURES],
            "measurements": measurements,
            "reasons": scores.reasons()[0],
            "flags": flags,
            "highlights": [] if is_too_short else highlights(text, scores.contributions(0), model.taught),
        },
    }


def read_corpus(corpus_id: int) -> None:
    """Turn a set's file into its reviews or its problems. Safe to repeat."""
    unread = Corpus.objects.filter(pk=corpus_id, is_read=False)
    if not (corpus := unread.first()):
        return
    try:
        reviews, problems = _reviews_in(corpus), []
    except BadFile as error:
        reviews, problems = [], str(error).replace(" with --map", "").splitlines()
    with transaction.atomic():
        if unread.update(is_read=True, content=None, problems=problems):
            CorpusReview.objects.bulk_create(reviews, batch_size=2_000)


def _reviews_in(corpus: Corpus) -> list[CorpusReview]:
    with TemporaryDirectory() as folder:
        path = Path(folder, f"set{ending_of(corpus.name)}")
        path.write_bytes(corpus.content or b"")
        _, sheet = read_layout(path, ["title", "text", "rating", "label"], most_rows=MOST_ROWS)
    if "text" not in sheet.columns:
        raise BadFile("there is no column named text")
    titles, texts = sheet.first_of("title"), sheet.columns["text"]
    too_long = np.array([len(whole_text(*parts)) > MAX_TEXT for parts in zip(titles, texts, strict=True)], dtype=bool)
    sheet.complain("text", too_long, f"is longer than {MAX_TEXT:,} characters")
    stars, labels = parsed_column(sheet, "rating", parse_stars), parsed_column(sheet, "label", parse_label)
    sheet.refuse_if_faulty()
    if not len(sheet):
        raise BadFile("the file has a header and no reviews")
    return [
        CorpusReview(corpus_id=corpus.pk, title=title, text=text, stars=rating, label=label)
        for title, text, rating, label in zip(titles, texts, stars, labels, strict=True)
    ]
