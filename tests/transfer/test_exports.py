import csv
import io
import json
from xml.etree import ElementTree

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import given
from hypothesis import strategies as st

from fraud.core.shipping import dump_model, shipped_model
from fraud.files.reviews import read_reviews
from fraud.grouping import refresh_groups
from fraud.models import Assessment
from fraud.scoring.fingerprints import index_text
from fraud.scoring.reviews import score_reviews
from reviews.models import Reply, Review
from tests.factories import ago, make_customer, make_paid_order, make_product
from tests.fraud.shops import fill_at_random
from transfer.exports import EXPORTS

pytestmark = pytest.mark.django_db


def run(*arguments):
    call_command(*arguments, stdout=io.StringIO(), stderr=io.StringIO())


def rows_in(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def review_with(**fields):
    defaults = {"author": make_customer(), "product": make_product(), "stars": 4, "text": "Fine", "state": "published"}
    return Review.objects.create(**defaults | fields)


def feed():
    return ElementTree.fromstring("".join(EXPORTS["google-feed"].text()).encode())


def test_an_audit_of_the_export_reproduces_the_shops_scores(tmp_path):
    fill_at_random(customers=12, products=4, reviews=30)
    ids = list(Review.objects.values_list("pk", flat=True))
    for review_id in ids:
        index_text(review_id)
    refresh_groups()
    score_reviews(ids)
    exported, scores, model = (tmp_path / name for name in ("reviews.csv", "scores.csv", "model.json"))
    model.write_text(json.dumps(dump_model(shipped_model())))
    run("export", "reviews", "--out", exported)
    run("audit_reviews", exported, "--out", scores, "--model", model)
    shops = dict(Assessment.objects.values_list("review", "probability"))
    assert len(set(shops.values())) > 25
    for path in (exported, scores):
        scored = {int(row["review_id"]): float(row["fake_probability"]) for row in rows_in(path)}
        assert scored == pytest.approx(shops, abs=1e-7)


def test_reviews_are_safe_in_a_spreadsheet_and_deleted_ones_stay_deleted(tmp_path):
    review_with(title="=1+1", text='- très "bon"\n- quiet', state="pending")
    review_with(state="deleted")
    run("export", "reviews", "--out", tmp_path / "out.csv")
    [row] = rows_in(tmp_path / "out.csv")
    assert (row["title"], row["text"], row["state"]) == ("'=1+1", '\'- très "bon"\n- quiet', "held")


def test_reviews_import_back_unchanged(tmp_path):
    product = make_product()
    for state, text in {"published": "=1+1", "held": 'Très "bon"\n😀', "rejected": "Spam"}.items():
        review = review_with(product=product, state=state, title="Title", text=text, is_incentivised=state == "held")
    Reply.objects.create(review=review, text="-Thanks")
    fields = "product author stars title text created_at state is_incentivised reply__text".split()
    reviews = Review.objects.order_by("created_at").values_list(*fields)
    before = list(reviews.all())
    run("export", "reviews", "--out", tmp_path / "out.csv")
    run("import_reviews", tmp_path / "out.csv")
    assert list(reviews.all()) == before
    Review.objects.all().delete()
    run("import_reviews", tmp_path / "out.csv")
    assert list(reviews.all()) == before


def test_an_unknown_date_or_author_is_still_unknown_in_an_export(tmp_path):
    review_with(created_at=ago(days=9), imported_from="Yotpo", is_undated=True)
    review_with(created_at=ago(days=8), imported_from="Yotpo", is_anonymous=True)
    review_with(created_at=ago(days=7), imported_from="Yotpo")
    marks = Review.objects.order_by("created_at").values_list("created_at", "is_undated", "is_anonymous")
    before = list(marks.all())
    run("export", "reviews", "--out", tmp_path / "out.csv")
    history = read_reviews(tmp_path / "out.csv", labels=False).history
    assert history.source[np.isnan(history.at)].tolist() == [0]
    assert history.source[history.reviewer < 0].tolist() == [1]
    Review.objects.all().delete()
    run("import_reviews", tmp_path / "out.csv")
    assert list(marks.all()) == before


def test_the_feed_holds_only_what_google_may_show():
    assert feed().find("reviews") is None
    shown = review_with(stars=1)
    for fields in ({"state": "held"}, {"stars": None}, {"text": ""}, {"is_by_staff": True}, {"is_incentivised": True}):
        review_with(**fields)
    review_with(product=make_product(is_listed=False))
    [entry] = feed().iter("review")
    assert (entry.findtext("review_id"), entry.findtext("ratings/overall")) == (str(shown.pk), "1")


def test_the_feed_is_well_formed_for_any_text():
    review = review_with()

    @given(st.text("ab <>&\"']\x01\x0b\uffff😀"))
    def check(text):
        Review.objects.filter(pk=review.pk).update(title=text, text=f"({text})")
        expected = "".join(" " if letter in "\x01\x0b\uffff" else letter for letter in text)
        assert feed().findtext("reviews/review/content") == f"({expected})"

    check()


@pytest.mark.parametrize("name", ["reviews", "google-feed"])
def test_more_reviews_take_no_more_queries(name):
    counts = []
    for more in (1, 1, 10):
        for _ in range(more):
            review_with()
        with CaptureQueriesContext(connection) as queries:
            list(EXPORTS[name].text())
        counts.append(len(queries))
    assert counts[1] == counts[2]


@pytest.mark.parametrize("name", EXPORTS)
def test_the_size_of_a_batch_does_not_change_an_export(name, monkeypatch):
    for _ in range(5):
        review = review_with()
        make_paid_order(review.author, review.product)
    at_once = list(EXPORTS[name].text())
    monkeypatch.setattr("transfer.importing.BATCH", 2)
    assert list(EXPORTS[name].text()) == at_once
    assert len(at_once) > 5


def test_exporting_to_a_missing_folder_names_the_cause(tmp_path):
    with pytest.raises(CommandError, match="cannot be written: No such file"):
        run("export", "reviews", "--out", tmp_path / "missing" / "out.csv")
