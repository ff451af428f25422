"""Whose address is believed, the rate limits, and the settings of a public shop."""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from ipaddress import ip_network

import pytest
from django.db import connection
from django.test import Client
from django.urls import reverse

from reviews.identity import network_hash
from reviews.models import Review
from shop import processes
from shop.operations import limits
from shop.operations.clients import client_address
from shop.operations.models import Tally
from tests.factories import PASSWORD, make_customer, make_paid_order, make_product, post_review


@pytest.mark.parametrize(
    ("trusted", "peer", "forwarded", "expected"),
    [
        ("", "203.0.113.9", None, "203.0.113.9"),
        ("", "203.0.113.9", "198.51.100.1", ""),
        ("10.0.0.0/8", "10.0.0.2", "198.51.100.1", "198.51.100.1"),
        ("10.0.0.0/8", "10.0.0.2", "192.0.2.66, 198.51.100.1, 10.0.0.3", "198.51.100.1"),
        ("10.0.0.0/8", "::ffff:10.0.0.2", "198.51.100.1:4711", "198.51.100.1"),
        ("10.0.0.0/8", "10.0.0.2", "[2001:db8::1]:4711", "2001:db8::1"),
        ("10.0.0.0/8", "10.0.0.2", "192.0.2.66, nonsense", ""),
        ("10.0.0.0/8", "10.0.0.2", None, ""),
        ("10.0.0.0/8", "203.0.113.9", "198.51.100.1", "203.0.113.9"),
    ],
)
def test_a_forwarded_address_is_believed_only_from_a_trusted_proxy(rf, settings, trusted, peer, forwarded, expected):
    settings.TRUSTED_PROXIES = [ip_network(trusted)] if trusted else []
    request = rf.get("/", REMOTE_ADDR=peer, headers={"X-Forwarded-For": forwarded} if forwarded else {})
    assert client_address(request) == expected


@pytest.mark.parametrize("headers", [{}, {"X-Forwarded-For": "198.51.100.1"}])
def test_customers_behind_an_unconfigured_proxy_do_not_lock_each_other_out(db, client, settings, headers):
    settings.PUBLIC_URL = "https://shop.example.com"
    assert {client.post(reverse("account_signup"), headers=headers).status_code for _ in range(21)} == {200}


def test_registration_is_limited_for_each_address(db, client):
    url = reverse("account_signup")
    assert [client.post(url, REMOTE_ADDR=f"2001:db8::{n}").status_code for n in range(21)] == [200] * 20 + [429]
    assert client.post(url, REMOTE_ADDR="2001:db8:1::1").status_code == 200


def test_five_wrong_passwords_pause_sign_in_and_the_page_says_for_how_long(db, monkeypatch):
    email = make_customer().email

    def sign_in(password, at):
        monkeypatch.setattr(limits, "time", lambda: at)
        return Client().post(reverse("account_login"), {"login": email.upper(), "password": password})

    assert [sign_in(PASSWORD, 1_000).status_code for _ in range(6)] == [302] * 6
    assert [sign_in("wrong", 1_000).status_code for _ in range(5)] == [200] * 5
    refused = sign_in(PASSWORD, 1_100)
    assert (refused.status_code, refused["Retry-After"]) == (429, "200")
    assert "try again in 4 minutes" in refused.text
    assert sign_in(PASSWORD, 1_300).status_code == 302


@pytest.mark.parametrize(
    ("limit", "page", "form"),
    [
        ("VOTES", "vote_on", {"vote": "helpful"}),
        ("REPORTS", "report", {"reason": "spam"}),
        ("REVIEWS", "write", {"stars": 4}),
    ],
)
def test_reviews_votes_and_reports_are_limited_for_each_account(db, client, limit, page, form):
    product, limit = make_product(), getattr(limits, limit)
    review = post_review(product)
    Review.objects.update(state="published")
    url = (
        reverse("write_review", args=[product.slug]) if page == "write" else reverse(f"{page}_review", args=[review.pk])
    )
    busy, other = make_customer(), make_customer()
    for _ in range(limit.times):
        limit.spend(busy.pk)
    for customer, status in ((busy, 429), (other, 302)):
        make_paid_order(customer, product)
        client.force_login(customer)
        assert client.post(url, form).status_code == status


def test_parallel_attempts_get_exactly_the_limit(transactional_db):
    def attempt(_):
        try:
            limits.Limit("tries", 7, 60).spend("someone")
        except limits.RateLimited:
            return False
        finally:
            connection.close()
        return True

    with ThreadPoolExecutor(10) as pool:
        assert sum(pool.map(attempt, range(30))) == 7


def test_only_ended_windows_are_forgotten(db):
    limits.Limit("old", 1, -1).spend("someone")
    limits.Limit("new", 1, 60).spend("someone")
    limits.forget_ended_windows()
    assert Tally.objects.count() == 1
    with pytest.raises(limits.RateLimited):
        limits.Limit("new", 1, 60).spend("someone")


def test_an_edit_supplies_a_missing_network_and_cannot_replace_a_known_one(db, client):
    review = post_review(make_product())
    client.force_login(review.author)
    for stars, ip in ((1, "198.51.100.1"), (2, "203.0.113.9")):
        client.post(reverse("edit_review", args=[review.pk]), {"stars": stars}, REMOTE_ADDR=ip)
        review.refresh_from_db()
        assert (review.stars, review.network) == (stars, network_hash("198.51.100.1"))
    assert review.device


def test_pages_forbid_inline_and_foreign_code(db, client):
    policy = client.get("/")["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy
    assert re.search(r"form-action [^;]*https://checkout\.stripe\.com", policy)


def test_a_public_shop_passes_djangos_deployment_checks(tmp_path):
    env = processes.environment(
        DJANGO_SETTINGS_MODULE="shop.project.settings", DATA_DIR=str(tmp_path), PUBLIC_URL="https://shop.example.com"
    )
    checked = subprocess.run([sys.executable, "-m", "django", "check", "--deploy"], env=env, capture_output=True)
    assert checked.stdout == b"System check identified no issues (0 silenced).\n", checked.stderr
