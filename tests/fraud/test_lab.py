import gzip

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from fraud import deep
from fraud.admin import lab
from fraud.lab import corpus
from fraud.models import Verdict
from fraud.models.lab import Corpus, CorpusReview
from fraud.models.lstm import Lstm
from shop import background
from tests.factories import approve_review, make_customer, make_moderator, make_product, post_review, reject_review

pytestmark = pytest.mark.django_db
LAB, CORPUS, TRAIN = (reverse(f"admin:fraud_lab_{name}") for name in ("changelist", "corpus", "train"))
TEXT = "I bought my kettle in May and I use it daily! It is the best one so far!"
SET = "text,label,rating\nBest ever,fake,5\nThe lid sticks,genuine,2\nThe cord is short,genuine,4\nFine,,\n"


@pytest.fixture(autouse=True)
def moderator(client, monkeypatch):
    monkeypatch.setattr(deep, "has_deep", lambda: False)
    client.force_login(moderator := make_moderator())
    return moderator


def upload(client, content, name="set.csv"):
    file = SimpleUploadedFile(name, content if isinstance(content, bytes) else content.encode())
    return client.post(CORPUS, {"file": file}, follow=True)


def listed(page):
    return [text for _, text, _ in page.context["rows"]]


def no_answer(*args, **options):
    raise background.NoAnswer


def test_a_pasted_text_gets_cue_counts_and_each_detectors_bar_and_is_not_stored(client):
    page = client.post(LAB, {"text": TEXT})
    verdict = page.context["verdict"]
    assert [verdict.measurements[cue] for cue in ("words", "first_person", "exclamations")] == [18, 3, 2]
    assert [part["feature"] for part in verdict.evidence] == ["Wording", "Advert", "Gibberish", "Machine writing"]
    assert "chance that it is fake" in page.text
    assert "pip install" in page.text
    assert not Verdict.objects.exists()


@pytest.mark.parametrize(
    ("sample", "flag"), [("Advert", "advert"), ("Chinese advert", "advert"), ("Gibberish", "gibberish")]
)
def test_a_sample_raises_its_flag_and_is_marked_as_made_up(client, sample, flag):
    page = client.get(LAB, {"sample": sample})
    assert flag in page.context["verdict"].flags
    assert "This sample is made up" in page.text


@pytest.mark.parametrize("text", ["Works fine.", "很好", "👍"])
def test_a_short_text_gets_no_probability(client, text):
    page = client.post(LAB, {"text": text}).text
    assert "Too short to judge" in page
    assert "chance that it is fake" not in page


@pytest.mark.parametrize(
    ("text", "error"), [(" ", "required"), ("a" * 21_000, "at most"), ("a\0", "Null")], ids=range(3)
)
def test_a_text_that_no_review_could_be_is_refused(client, text, error):
    assert error in client.post(LAB, {"text": text}).context["entry"].errors["text"][0]


def test_with_no_worker_the_lab_says_so_and_keeps_the_text(client, monkeypatch):
    monkeypatch.setattr(lab, "ask", no_answer)
    page = client.post(LAB, {"text": TEXT}).text
    assert "No worker answered" in page
    assert TEXT in page


def test_the_lstms_reading_stands_beside_the_verdict(client, monkeypatch):
    def ask(task, *args, timeout):
        reading = {"probability": 0.73, "highlights": [[2, 8, 1.5]]} if args == (TEXT,) else None
        return reading if "lstm" in task else background.ask(task, *args, timeout=timeout)

    monkeypatch.setattr(deep, "has_deep", lambda: True)
    monkeypatch.setattr(lab, "ask", ask)
    assert "must first be trained" in client.post(LAB, {"text": TEXT}).text
    Lstm.objects.create(weights=b"", source="a file", report={})
    assert "knows too few of these words" in client.get(LAB, {"sample": "Chinese account"}).text
    page = client.post(LAB, {"text": TEXT}).text
    assert "73%</span> chance that it is fake, by the LSTM" in page
    assert '"+1.50">bought</mark>' in page


def test_only_an_admin_queues_training_and_a_second_click_queues_none(client, monkeypatch):
    queued = []
    monkeypatch.setattr(deep, "has_deep", lambda: True)
    monkeypatch.setattr(lab, "enqueue", queued.append)
    assert client.post(TRAIN).status_code == 403
    client.force_login(make_customer(is_staff=True, is_superuser=True))
    client.post(TRAIN)
    assert "Too many requests" in client.post(TRAIN, follow=True).text
    assert queued == ["fraud.slow_tasks.lstm.train_on_decisions"]


def test_the_shops_corpus_is_its_newest_labels(client, moderator, monkeypatch):
    product = make_product()
    good, fake, _ = (post_review(product, text=text) for text in ("Good lid", "Buy mine", "Undecided"))
    approve_review(review=good, moderator=moderator)
    reject_review(review=fake, moderator=moderator, reason="spam")
    assert listed(client.get(CORPUS)) == ["Buy mine", "Good lid"]
    [(row, *_)] = client.get(CORPUS, {"label": 0}).context["rows"]
    assert client.get(f"{CORPUS}review/{row.pk}/").context["text"] == "Good lid"
    monkeypatch.setattr(corpus, "MOST_DECISIONS", 1)
    assert listed(client.get(CORPUS)) == ["Buy mine"]


def test_an_uploaded_set_is_summarised_filtered_and_deleted(client):
    page = upload(client, gzip.compress(SET.encode()), "set.csv.gz")
    url, summary = page.request["PATH_INFO"], page.context["summary"]
    assert [(name, share.part) for name, share in summary.balance()] == [("Genuine", 2), ("Fake", 1), ("Unlabelled", 1)]
    assert summary.medians() == [("Genuine", 15.5), ("Fake", 9), ("Unlabelled", 4)]
    assert listed(client.get(url, {"label": 1})) == ["Best ever"]
    assert listed(client.get(url, {"q": "THE", "stars": 2})) == ["The lid sticks"]
    client.post(url, {"delete": ""})
    assert not Corpus.objects.exists()
    assert not CorpusReview.objects.exists()


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("text,label\nGood,genuine\nBad,maybe\n", "line 3, column label"),
        ("text\n" + "a" * 20_001, "line 2, column text"),
        ("title,label\nGood,fake\n", "no column named text"),
        ("text,label\n", "no reviews"),
        ("text\n" + "a\n" * 20_001, "more than 20,000 rows"),
    ],
    ids=range(5),
)
def test_a_faulty_set_is_refused_with_its_cause(client, content, problem):
    assert problem in upload(client, content).context["corpus"].problems[0]
    assert not CorpusReview.objects.exists()


@pytest.mark.parametrize(("limit", "error"), [("MOST_BYTES", "larger than"), ("MOST_SETS", "Delete one first")])
def test_an_upload_past_a_limit_is_not_kept(client, monkeypatch, limit, error):
    monkeypatch.setattr(corpus, limit, 0)
    assert error in upload(client, SET).text
    assert not Corpus.objects.exists()


def test_a_set_waits_for_a_worker_and_is_read_once(client, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(corpus, "ask", no_answer)
        page = upload(client, SET)
    assert "No worker has read this file yet" in page.text
    for _ in range(2):
        client.post(page.request["PATH_INFO"], {"read": ""})
    assert CorpusReview.objects.count() == 4
    assert Corpus.objects.get().content is None


def test_pages_cover_a_set_once_with_as_many_queries_as_a_small_one(client):
    counts = []
    for size in (2, 40):
        url = upload(client, "text\n" + "".join(f"Review {n}\n" for n in range(size))).request["PATH_INFO"]
        with CaptureQueriesContext(connection) as queries:
            first = client.get(url)
        counts.append(len(queries))
    second = client.get(url, {"before": first.context["older"]})
    assert listed(first) + listed(second) == [f"Review {n}" for n in reversed(range(40))]
    assert counts[0] == counts[1]
