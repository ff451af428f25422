import pytest
from django.contrib.auth.models import Group
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from fraud.models import Assessment, Verdict
from fraud.models import Group as Campaign
from fraud.scoring.reviews import score_pending
from fraud.templatetags.triage import signed
from reviews.models import Bar, Decision, Reply, Review, State
from reviews.responding import appeal_review, report_review
from reviews.states import move
from reviews.writing import edit_review
from shop.models import NameChange
from tests.factories import ago, make_customer, make_moderator, make_product, post_review
from tests.fraud.shops import states

QUEUE = reverse("admin:fraud_case_changelist")


@pytest.fixture
def desk(db, client):
    client.force_login(make_moderator())
    return client


def held(probability=0.9, **fields):
    review = post_review(make_product(), **fields)
    score_pending()
    review.refresh_from_db()
    move(review, State.HELD)
    Assessment.objects.filter(review=review).update(probability=probability)
    return review


def case(review):
    return reverse("admin:fraud_case_change", args=[review.pk])


def listed(desk, **filters):
    return [row["pk"] for row in desk.get(QUEUE, filters).context["rows"]]


def test_the_queue_lists_held_reviews_riskiest_first_and_filters_them(desk):
    post_review(make_product())
    mild, worst, bad = held(0.6, stars=1), held(0.99, text="Unbeatable"), held(0.8)
    assert listed(desk) == [worst.pk, bad.pk, mild.pk]
    assert listed(desk, stars=1) == [mild.pk]
    assert listed(desk, q="unbeat") == listed(desk, risk=90) == [worst.pk]
    assert listed(desk, queue="all", q=mild.product.name.lower(), risk=50) == [mild.pk]
    assert listed(desk, queue="all", q=bad.author.display_name) == [bad.pk]
    assert listed(desk, purchase="no") == []
    assert listed(desk, stars="many", page="x", queue="?") == listed(desk)


def test_a_case_shows_the_text_as_text_with_a_bar_for_each_feature(desk):
    review = held(text="<script>alert(1)</script>")
    page = desk.get(case(review)).text
    assert "<script>alert" not in page
    assert "The author paid for the product" in page
    assert page.count('class="bar"') == len(review.assessment.verdict.evidence) >= 10


def test_a_decision_is_logged_and_leads_to_the_next_case(desk):
    first, second = held(0.9), held(0.8)
    assert desk.post(case(first), {"stamp": "1.0", "reason": "fake"}).url.startswith(case(second))
    desk.post(case(second), {"stamp": "1.0", "approve": ""})
    assert states([first, second]) == [State.REJECTED, State.PUBLISHED]
    assert list(Decision.objects.order_by("pk").values_list("action", "reason")) == [
        ("reject", "fake"),
        ("approve", ""),
    ]


def test_approving_an_outdated_revision_fails(desk):
    review = held()
    edit_review(review=review, author=review.author, stars=5, text="Something else")
    assert "edited this review" in desk.post(case(review), {"stamp": "1.0", "approve": ""}, follow=True).text
    assert not Decision.objects.exists()


def test_the_second_moderator_is_told_what_happened(desk):
    review = held()
    desk.post(case(review), {"stamp": "1.0", "approve": ""})
    assert "already approved" in desk.post(case(review), {"stamp": "1.0", "reason": "fake"}, follow=True).text
    assert (Decision.objects.count(), states([review])) == (1, [State.PUBLISHED])


def test_moderators_have_those_permissions_and_no_others(desk):
    permissions = Group.objects.get(name="Moderators").permissions
    assert set(permissions.values_list("codename", flat=True)) == {"moderate", "view_decision"}
    assert desk.get(reverse("admin:shop_user_changelist")).status_code == 403


def test_other_staff_cannot_triage(db, client):
    review = held()
    client.force_login(make_customer(is_staff=True))
    assert (
        client.get(QUEUE).status_code == client.post(case(review), {"stamp": "1.0", "approve": ""}).status_code == 403
    )


def test_not_even_an_admin_can_change_the_log(desk):
    desk.post(case(held()), {"stamp": "1.0", "approve": ""})
    desk.force_login(make_customer(is_staff=True, is_superuser=True))
    for action in ("change", "delete"):
        assert (
            desk.post(reverse(f"admin:reviews_decision_{action}", args=[Decision.objects.get().pk])).status_code == 403
        )


def test_the_queue_makes_as_many_queries_however_long_it_is(desk):
    counts = []
    for more in (1, 12):
        for _ in range(more):
            held()
        with CaptureQueriesContext(connection) as queries:
            desk.get(QUEUE)
        counts.append(len(queries))
    assert counts[0] == counts[1]


def decide(desk, review, **choice):
    review.refresh_from_db()
    return desk.post(case(review), {"stamp": review.stamp, **choice}, follow=True)


def test_a_long_queue_is_taken_in_rounds_and_paging_reaches_every_review_once(desk, monkeypatch):
    monkeypatch.setattr("fraud.admin.queues.PAGE", 2)
    monkeypatch.setattr("fraud.admin.queues.ROUND", 4)
    a, b, c, d, e, f = (held(risk).pk for risk in (0.6, 0.8, 0.7, 0.9, 0.5, 0.99))
    assert [listed(desk, page=n) for n in (1, 2, 3, 4)] == [[d, b], [c, a], [f, e], []]
    assert [desk.get(QUEUE, {"page": n}).context["more"] for n in (1, 2, 3)] == [True, True, False]


def test_a_review_has_one_row_however_many_report_it_and_their_reason_is_suggested(desk):
    review = held()
    move(review, State.PUBLISHED)
    for reason in ("spam", "abusive", "abusive"):
        report_review(review=review, reporter=make_customer(), reason=reason)
    assert listed(desk, queue="reported") == [review.pk]
    page = desk.get(case(review))
    assert [count for *_, count in page.context["queues"]] == [0, 0, 1, 0, 0]
    assert "Reported by 3 shoppers" in page.text
    assert "Reject: abusive or unlawful" in page.text


@pytest.mark.parametrize(
    ("flags", "reason"),
    [([], "fake"), (["gibberish"], "spam"), (["ring", "duplicate"], "copied"), (["ring"], "campaign")],
)
def test_the_flags_suggest_a_reason(desk, flags, reason):
    review = held()
    Verdict.objects.update(flags=flags)
    assert desk.get(case(review)).context["suggested"] == reason


def test_a_case_shows_the_appeal_the_order_and_the_reviewers_past(desk):
    review = held()
    earlier = post_review(make_product(), author=review.author)
    NameChange.objects.create(user=review.author, old_name="Former name", new_name="Name")
    appeal_review(review=review, author=review.author, message="It was <b>mine</b>")
    page = desk.get(case(review)).text
    for fact in ("It was &lt;b&gt;mine", f"Order {review.order_id}, paid", "Former name", case(earlier)):
        assert fact in page


def test_the_timeline_is_bounded_and_marks_the_burst(desk, monkeypatch):
    monkeypatch.setattr("fraud.admin.timeline.EACH_SIDE", 3)
    product = make_product()
    reviews = [
        Review.objects.create(product=product, author=make_customer(), stars=5, created_at=ago(days=days))
        for days in (90, 50, 40, 30, 20, 15, 10, 1)
    ]
    burst = Campaign.objects.create(kind="burst", evidence=[])
    for review in reviews[3:5]:
        burst.memberships.create(review=review, part={})
    page = desk.get(case(reviews[4]))
    assert page.context["timeline"]["count"] == 6
    # Days 30 and 20 of an axis from 50 to 10, drawn from 44 to 508, with a margin of 7.
    assert page.context["timeline"]["bursts"] == [{"x": 269, "width": 130, "count": 2}]
    assert reverse("admin:fraud_group_change", args=[burst.pk]) in page.text


def test_a_decision_moves_on_from_a_skipped_case_and_comes_back_to_it_last(desk):
    skipped, second, third = held(0.9), held(0.8), held(0.7)
    assert decide(desk, second, approve="").context["review"] == third
    assert decide(desk, third, approve="").context["review"] == skipped
    assert decide(desk, skipped, approve="").context["rows"] == []


def test_a_standing_decision_can_be_overturned_and_that_undone(desk):
    review = held()
    decide(desk, review, reason="fake")
    page, batch = decide(desk, review, approve="").text, Decision.objects.latest("pk").batch
    assert states([review]) == [State.PUBLISHED]
    assert f'name="batch" value="{batch}"' in page
    undo = reverse("admin:fraud_case_undo")
    assert desk.post(undo, {"batch": batch, "next": "//example.com/"}).url == QUEUE
    assert states([review]) == [State.REJECTED]
    assert "already been undone" in desk.post(undo, {"batch": batch}, follow=True).text
    assert "no such decision" in desk.post(undo, {"batch": "x"}, follow=True).text


def test_staff_can_reply_and_bar_but_not_alter_stars_or_text(desk):
    review = held(stars=1, text="It leaks.")
    for form in ({"reply": "Sorry."}, {"bar": ""}, {"stamp": review.stamp, "approve": ""}, {}):
        desk.post(case(review), form | {"stars": 5, "text": "It is fine."})
    assert Review.objects.values_list("stars", "text", "reply__text").get() == (1, "It leaks.", "Sorry.")
    assert Bar.objects.get().customer == review.author
    desk.post(case(review), {"reply": ""})
    desk.post(case(review), {"unbar": ""})
    assert (Reply.objects.count(), Bar.objects.count()) == (0, 0)


def test_a_reply_that_is_too_long_is_refused_and_not_lost(desk):
    page = desk.post(case(held()), {"reply": "x" * 2001}).text
    assert "at most 2,000 characters" in page
    assert "x" * 2001 in page


def test_a_contribution_that_rounds_to_nothing_has_no_sign():
    assert [signed(value) for value in (-0.004, 0.0, -0.5, 1.239)] == ["0.00", "0.00", "\N{MINUS SIGN}0.50", "+1.24"]


def test_a_case_makes_as_many_queries_however_much_surrounds_it(desk):
    review, counts = held(), []
    for more in (1, 6):
        for _ in range(more):
            post_review(review.product)
            post_review(make_product(), author=review.author)
            desk.post(case(review), {"reply": "Thank you."})
        with CaptureQueriesContext(connection) as queries:
            desk.get(case(review))
        counts.append(len(queries))
    assert counts[0] == counts[1]
