import csv
from datetime import UTC, datetime
from io import StringIO

import pytest
from django.core import mail
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from fraud.models import Assessment, Group, Policy, Verdict
from fraud.scoring import news
from fraud.scoring.reviews import rescore_stale
from reviews.models import Queue, Review, State
from reviews.writing import delete_review, submit_review
from shop.files.sheets import BadFile
from shop.models import Product, User
from shop.spreadsheets import as_text
from tests.factories import ago, make_customer, make_paid_order, make_product, post_review
from tests.reviews.test_totals import check_totals
from tests.transfer.test_reader import AT, SAMPLES, saved
from transfer.exports.reviews import rows as exported_rows
from transfer.importing import Options
from transfer.reviews import import_reviews

pytestmark = pytest.mark.django_db
ADVERT = "Best prices at www.cheap-kettles.example, use code SAVE20 or WhatsApp +44 7700 900123 to order now!"
ABOUT_ACCOUNTS = {"paid", "account_days", "email_confirmed", "renames", "opened_together"}


def row(n=0, **cells):
    usual = {"body": "Boils fast", "rating": 4, "review_date": ago(days=400 - n).date(), "curated": "ok", "reply": ""}
    return usual | {"reviewer_name": "Ann", "reviewer_email": f"r{n}@example.com", "product_handle": "kettle"} | cells


@pytest.fixture
def bring(tmp_path):
    def bring(rows, **options):
        with (tmp_path / "reviews.csv").open("w", newline="") as file:
            csv.writer(file).writerows([rows[0], *map(dict.values, rows)] if isinstance(rows[0], dict) else rows)
        return import_reviews(tmp_path / "reviews.csv", Options(**options))

    return bring


@pytest.mark.parametrize("name", SAMPLES)
def test_every_layout_imports_once_with_its_date_and_a_verdict(tmp_path, name):
    path, out = saved(tmp_path, SAMPLES[name], name), StringIO()
    for _ in range(2):
        call_command("import_reviews", path, stdout=out, stderr=StringIO())
    review = Review.objects.get()
    assert (review.stars, review.title, review.text, review.state) == (4, "Good", "Boils fast", State.PUBLISHED)
    assert review.created_at == datetime.fromtimestamp(AT, UTC)
    assert review.imported_from
    assert not review.is_verified
    assert not Product.objects.get().is_listed
    assert Verdict.objects.count() == User.objects.count() == 1
    assert "1 review\n" in out.getvalue()
    assert out.getvalue().endswith("0 reviews\n")


def test_states_are_kept_and_a_published_suspect_stays_up(bring, django_capture_on_commit_callbacks):
    Policy.objects.filter(pk=Policy.current().pk).update(threshold=0.2)
    with django_capture_on_commit_callbacks(execute=True):
        bring([row(0), row(1, curated="spam"), row(2, curated="not-yet"), row(3, body=ADVERT, reply="Thanks")])
    assert list(Review.objects.order_by("pk").values_list("state", "queue", "reply__text")) == [
        (State.PUBLISHED, "", None),
        (State.REJECTED, "", None),
        (State.HELD, Queue.HELD, None),
        (State.PUBLISHED, Queue.SECOND_LOOK, "Thanks"),
    ]
    assert not mail.outbox
    check_totals()


def test_later_evidence_against_its_author_does_not_take_an_imported_review_down(bring):
    bring([row(body=ADVERT)])
    Policy.objects.update(threshold=0.2)
    Verdict.objects.update(measurements={}, evidence=[], flags=[])  # as if nothing had been known at first
    Review.objects.update(queue="")
    news.mark_stale(Review.objects.values_list("pk", flat=True))
    rescore_stale()
    assert Review.objects.values_list("state", "queue").get() == (State.PUBLISHED, Queue.SECOND_LOOK)


def test_only_an_earlier_paid_order_verifies_and_a_missing_one_is_no_evidence(bring):
    kettle, buyer, later = make_product(slug="kettle"), make_customer(), make_customer()
    order = make_paid_order(buyer, kettle, at=ago(days=500))
    make_paid_order(later, kettle)
    bring([row(0, reviewer_email=buyer.email.upper()), row(1, reviewer_email=later.email), row(2)])
    assert list(Review.objects.order_by("pk").values_list("order", flat=True)) == [order.pk, None, None]
    known = [ABOUT_ACCOUNTS & set(verdict.measurements) for verdict in Verdict.objects.order_by("review")]
    assert known == [{"paid"}, set(), set()]


def test_a_review_verified_by_a_free_order_is_incentivised(bring):
    order = make_paid_order(
        make_customer(), make_product(slug="kettle", price="0"), at=ago(days=500), discount_amount=20
    )
    bring([row(0, reviewer_email=order.customer.email), row(1)])
    assert list(Review.objects.order_by("pk").values_list("is_incentivised", flat=True)) == [True, False]


def test_scoring_one_at_a_time_agrees_with_the_import(bring):
    long = "The lid came loose within a week and the handle gets far too hot to hold without a cloth around it."
    bring([row(n, body=long if n < 2 else "Fine", rating=n % 5 + 1) for n in range(8)])
    before = dict(Assessment.objects.values_list("pk", "probability"))
    assert "duplicate" in Verdict.objects.order_by("review")[1].flags
    news.mark_stale(before)
    assert rescore_stale() == 8
    assert Verdict.objects.count() == 8


def test_one_date_on_a_whole_file_is_not_a_burst(bring):
    summary = bring([row(n, body="", rating=5, review_date="2024-03-01 10:00:00 UTC") for n in range(40)])
    assert not Group.objects.exists()
    assert not Review.objects.exclude(queue="").exists()
    assert {review.created_at.timestamp() for review in Review.objects.all()} == {AT}
    assert any("same date" in note for note in summary.notes)


def test_a_second_review_by_one_person_is_kept_and_a_repeated_row_is_reported(bring):
    rows = [row(0), row(1, reviewer_email="r0@example.com", rating=1), row(0)]
    notes = " ".join(bring(rows).notes)
    assert "kept too: line 3." in notes
    assert "taken once: line 4." in notes
    assert bring(rows).counts["review"] == 0
    assert Product.objects.get().rating.histogram == {5: 0, 4: 1, 3: 0, 2: 0, 1: 1}


def test_a_review_that_its_author_deleted_does_not_come_back(bring):
    bring([row()])
    delete_review(review=Review.objects.get(), author=User.objects.get())
    assert bring([row()]).counts["review"] == 0


def test_a_review_written_here_in_place_of_an_imported_one_is_not_labelled_imported(bring):
    make_product(slug="kettle")
    bring([row()])
    author = User.objects.get()
    delete_review(review=Review.objects.get(), author=author)
    make_paid_order(author, Product.objects.get())
    submit_review(author=author, product=Product.objects.get(), stars=2, text="It has begun to leak.")
    assert bring([row()]).counts["review"] == 0
    assert Review.objects.filter(imported_from="", created_at__gt=ago(hours=1)).get().stars == 2


def test_shoppers_never_see_the_category_of_placeholders(bring, client):
    bring([row()])
    assert Product.objects.get().category.name == "Imported placeholders"
    for path in ("/", "/products/", "/accounts/signup/", "/api/v1/categories/"):
        assert "Imported placeholders" not in client.get(path).text


def test_bad_rows_are_all_listed_and_nothing_is_saved(bring):
    with pytest.raises(BadFile) as refusal:
        bring([row(), row(rating=7), row(body="x" * 20_001), row(review_date="2099-01-01"), row(curated="maybe")])
    assert [problem.partition(":")[0] for problem in refusal.value.problems] == [
        f"line {line}, column {name}" for line, name in enumerate(["rating", "body", "review_date", "curated"], start=3)
    ]
    assert not Review.objects.exists()


def test_a_row_with_a_dash_for_a_rating_and_no_words_is_refused(bring):
    with pytest.raises(BadFile, match="line 2: there is neither a rating nor any text"):
        bring([row(rating="-", body="")])


def test_a_dry_run_counts_and_saves_nothing(bring):
    summary = bring([row(0), row(1)], dry_run=True)
    assert (str(summary), summary.placeholders) == ("2 reviews", ["kettle"])
    assert [table.objects.count() for table in (Review, Product, User)] == [0, 0, 0]


def test_a_layout_that_shares_some_of_candors_columns_needs_a_mapping(bring):
    rows = [{"product_name": "Kettle", "rating": 4, "Comment": "Boils fast"}]
    with pytest.raises(BadFile) as refusal:
        bring(rows)
    assert refusal.value.header == list(rows[0])
    bring(rows, mapping={"text": "Comment"})
    assert Review.objects.get().text == "Boils fast"


def test_a_woocommerce_answer_becomes_the_reply_and_its_product_id_matches_nothing(bring):
    number = make_product().pk
    header = "comment_ID comment_post_ID comment_content comment_parent rating".split()
    bring([header, [1, number, "Leaks", 0, 2], [2, number, "Sorry", 1, ""]])
    review = Review.objects.get()
    assert review.reply.text == "Sorry"
    assert review.product_id != number


def test_an_export_changes_nothing_here_and_is_reproduced_elsewhere(bring):
    post_review(make_product(), title="=1+1", text="- light\n- quick", is_incentivised=True)
    Review.objects.update(state=State.HELD)
    bring([row(0, reply="@Ann thanks"), row(1, curated="spam"), row(2, reviewer_email="")])
    fields = "product__slug author__email author__display_name stars title text created_at state is_incentivised"
    reviews = Review.objects.order_by("pk").values_list(*fields.split(), "reply__text")
    before, export = list(reviews), [[*map(as_text, cells)] for cells in exported_rows()]
    assert bring(export).counts["review"] == 0
    Review.objects.all().delete()
    bring(export)
    assert list(reviews.all()) == before


def test_queries_do_not_grow_with_each_review(bring):
    bring([row(product_handle="toaster")])
    with CaptureQueriesContext(connection) as queries:
        bring([row(n) for n in range(200)])
    assert len(queries) < 100
