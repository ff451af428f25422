from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import transaction
from django.urls import reverse

from api.models import Token
from api.tokens import token_for
from api.urls import CALLS
from shop.models import User
from shop.operations.limits import Limit
from shop.signals import customer_erased
from tests.factories import make_customer

OWNER, MODERATOR, CLIENT = {"customer"}, {"moderator"}, {"client"}
USERS = {"other", *OWNER, *MODERATOR}
PUBLIC = {"visitor", *USERS}
WHO = {
    "products product categories product_reviews review": PUBLIC,
    "cart quote orders vote report my_reviews": USERS,
    "cart_line order pay my_review appeal": OWNER,
    "queue case decisions undo": MODERATOR,
    "score feedback scored_review": CLIENT,
}


def test_each_call_is_reached_by_exactly_those_who_should(shop):
    shop.customer("POST", "cart/", {"variant": shop.variant.pk, "quantity": 1})
    shop.client("POST", "score/", {"review_id": "a/1"})
    arguments = dict.fromkeys(["review", "vote", "report", "case"], shop.published.pk) | {
        "product": "kettle",
        "product_reviews": "kettle",
        "cart_line": shop.variant.pk,
        "order": shop.own.order_id,
        "pay": shop.own.order_id,
        "my_review": shop.own.pk,
        "appeal": shop.own.pk,
        "undo": shop.decision.batch,
        "scored_review": "a/1",
    }
    bodies = {"cart_line": {"quantity": 2}}

    def reaches(role, method, name):
        url = reverse(f"api:{name}", args=[arguments[name]] if name in arguments else [])
        with transaction.atomic():
            status = getattr(shop, role)(method, url, bodies.get(name, {})).status_code
            transaction.set_rollback(True)
        assert status < 500
        return status not in (401, 403, 404)

    wanted = {name: who for names, who in WHO.items() for name in names.split()}
    for _, view, name in CALLS:
        for method in set(view().allowed_methods) - {"OPTIONS"}:
            assert {role for role in PUBLIC | CLIENT if reaches(role, method, name)} == wanted[name], (method, name)


def test_a_signed_in_browser_is_only_a_visitor(client, db):
    client.force_login(make_customer())
    response = client.get("/api/v1/cart/")
    assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")


def test_tokens_go_when_revoked_deactivated_or_erased(shop):
    Token.objects.exclude(client=None).delete()
    customer_erased.send(User, customer=shop.customer.user)
    shop.other.user.is_active = False
    shop.other.user.save()
    User.objects.filter(pk=shop.moderator.user.pk).update(is_active=False)
    for caller in (shop.client, shop.customer, shop.other, shop.moderator):
        assert caller("GET", "products/").status_code == 401
    assert Token.objects.get().user == shop.moderator.user


def test_the_command_prints_a_token_that_is_not_stored(db):
    secret = call_command("create_token", "--client", "Corner shop", stdout=StringIO())
    assert token_for(secret).client.name == "Corner shop"
    assert secret[7:] not in str(Token.objects.values().get())
    with pytest.raises(CommandError, match="No active account"):
        call_command("create_token", "--user", "nobody@example.com")


def test_the_admin_shows_a_token_once(client, db):
    owner = make_customer(is_staff=True, is_superuser=True)
    client.force_login(owner)
    assert "Choose either" in client.post("/admin/api/token/add/", {"name": "App"}).text
    page = client.post("/admin/api/token/add/", {"name": "App", "user": owner.pk})
    secret = page.context["token"].secret
    assert secret in page.text
    assert f"({owner.email})" in page.text
    assert secret not in client.get(f"/admin/api/token/{token_for(secret).pk}/change/").text


def test_each_caller_has_an_allowance_of_their_own(shop, monkeypatch):
    monkeypatch.setattr("api.access.CALLS", Limit("calls", 2, 60))
    for caller in (shop.visitor, shop.customer, shop.other):
        responses = [caller("GET", "categories/") for _ in range(3)]
        assert [response.status_code for response in responses] == [200, 200, 429]
    assert 0 < int(responses[2]["Retry-After"]) <= 60


def test_every_failure_has_one_shape(shop):
    for method, path, body, status, code in [
        ("POST", "nowhere/", None, 404, "not_found"),
        ("GET", "products", None, 404, "not_found"),
        ("GET", f"orders/{10**30}/", None, 404, "not_found"),
        ("GET", "products/?q=%00", None, 400, "invalid"),
        ("GET", "products/?cursor=made-up", None, 400, "invalid"),
        ("POST", "cart/", b"{", 400, "invalid"),
        ("POST", "cart/", b"[" * 100_000, 400, "invalid"),
        ("POST", "cart/quote/", {"country": "\ud800"}, 400, "invalid"),
        ("POST", "cart/", b" " * 2_500_001, 413, "too_large"),
        ("PUT", "orders/", None, 405, "method_not_allowed"),
        ("POST", "score/", {}, 403, "forbidden"),
    ]:
        response = shop.customer(method, path, body)
        error = response.json()["error"]
        assert (response.status_code, error["code"], set(error)) == (status, code, {"code", "message", "fields"}), path
