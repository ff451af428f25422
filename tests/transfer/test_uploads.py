import time

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from reviews.models import Review
from shop.models import Product
from tests.factories import ago, make_customer, make_moderator
from transfer import jobs, progress, slow_tasks
from transfer.exports import EXPORTS
from transfer.models import Part, Upload

pytestmark = pytest.mark.django_db(transaction=True)

HOME = "/admin/transfer/upload/"
PRODUCTS = "name,price\nKettle,20.00\nMug,5.00\n"


@pytest.fixture
def send(client, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    client.force_login(make_customer(is_staff=True, is_superuser=True))

    def post(content, kind="products"):
        return client.post(HOME, {"kind": kind, "file": SimpleUploadedFile("file.csv", content.encode())}, follow=True)

    return post


def answer(client, **data):
    return client.post(reverse("admin:transfer_upload", args=[Upload.objects.get().pk]), data, follow=True)


def test_an_upload_is_previewed_then_imported_then_deleted(send, client, monkeypatch):
    monkeypatch.setattr(jobs, "PART_BYTES", 7)
    assert "2 products" in send(PRODUCTS).text
    assert not Product.objects.exists()
    assert "has been deleted" in answer(client, confirm="1").text
    assert (Product.objects.count(), Part.objects.count()) == (2, 0)


def test_every_problem_is_listed_and_a_refused_file_cannot_be_confirmed(send, client):
    page = send("name,price\n" + "".join(f"Mug {n},cheap\n" for n in range(250)))
    assert "250 problems" in page.text
    assert "line 251" in client.get(page.request["PATH_INFO"], {"as": "text"}).getvalue().decode()
    answer(client, confirm="1")
    assert not Upload.objects.get().is_confirmed


def test_unknown_columns_are_mapped_and_ambiguous_dates_settled(send, client):
    assert '<option value="Sterne">' in send("Ware,Sterne,Worte,Tag\nKettle,4,Gut,01/02/2024\n", "reviews").text
    mapping = {"product_name": "Ware", "rating": "Sterne", "text": "Worte", "created_at": "Tag"}
    assert "01/02/2024&#x27;" in answer(client, **mapping).text
    answer(client, **mapping, date_order="day-first")
    answer(client, confirm="1")
    assert list(Review.objects.values_list("stars", "text", "created_at__month")) == [(4, "Gut", 2)]


def test_a_file_past_the_limit_is_refused(send, monkeypatch):
    monkeypatch.setattr(jobs, "MOST_BYTES", 10)
    assert "larger than" in send(PRODUCTS).text
    assert not Upload.objects.exists()


def test_a_job_shows_progress_while_its_worker_lives_and_fails_when_it_does_not(send, client, monkeypatch):
    monkeypatch.setattr(progress, "EVERY", 0.01)
    page = send(PRODUCTS).request["PATH_INFO"]
    Upload.objects.update(state="running", changed_at=ago(minutes=1))
    pk = Upload.objects.get().pk
    with progress.reporting(pk) as step, step("Saving") as advance:
        advance(1, 4)
        while progress.progress_of(pk)["percent"] is None:
            time.sleep(0.01)
        slow_tasks.sweep()
        assert 'value="25"></progress> Saving' in client.get(page).text
    slow_tasks.sweep()
    assert (Upload.objects.get().state, Part.objects.count()) == ("failed", 0)


def test_the_sweep_runs_a_lost_job_and_deletes_a_forgotten_file(send):
    send(PRODUCTS)
    Upload.objects.update(state="queued")
    slow_tasks.sweep()
    assert Upload.objects.get().state == "previewed"
    Upload.objects.update(changed_at=ago(hours=25))
    slow_tasks.sweep()
    assert (Upload.objects.get().state, Part.objects.count()) == ("discarded", 0)


def test_only_admins_import_and_export(send, client):
    downloads = [f"{HOME}export/{name}/" for name in EXPORTS]
    assert all(client.get(url).getvalue() for url in downloads)
    pages = [HOME, send(PRODUCTS).request["PATH_INFO"], *downloads]
    client.force_login(make_moderator())
    assert {visit(url).status_code for url in pages for visit in (client.get, client.post)} == {403}
