import pytest
from django.test import Client

from shop.fulfilment import ship_order
from shop.models import Mail, Order
from shop.tasks import keep_house
from tests.factories import ago, make_customer, make_paid_order, make_product, refund_in_full

pytestmark = pytest.mark.django_db
INVITATIONS = Mail.objects.filter(subject__startswith="How was your order")


def shipped(buyer, *, days=8, **fields):
    order = make_paid_order(buyer, make_product(), **fields)
    ship_order(order=order)
    Order.objects.filter(pk=order.pk).update(shipped_at=ago(days=days))
    return order


def test_every_buyer_is_invited_once_a_week_after_dispatch_even_if_refunded():
    content, refunded = shipped(make_customer()), shipped(make_customer())
    refund_in_full(order=refunded)
    shipped(make_customer(), days=6)
    shipped(make_customer(), imported_id="1001")
    for _ in range(2):
        keep_house()
    assert sorted(mail.about_id for mail in INVITATIONS.all()) == [content.customer_id, refunded.customer_id]
    assert f"/products/{content.lines.get().product.slug}/reviews/new/" in INVITATIONS.get(about=content.customer).body


def test_one_click_stops_invitations_but_opening_or_altering_the_link_does_not():
    buyer, mail_program = make_customer(), Client(enforce_csrf_checks=True)
    shipped(buyer)
    keep_house()
    link = INVITATIONS.get().headers["List-Unsubscribe"].strip("<>")
    assert "Stop invitations" in mail_program.get(link).text
    assert mail_program.post(link.replace("/stop/", "/stop/1")).status_code == 404
    buyer.refresh_from_db()
    assert buyer.wants_invitations
    mail_program.post(link, {"List-Unsubscribe": "One-Click"})
    shipped(buyer)
    keep_house()
    assert INVITATIONS.count() == 1


def test_the_profile_switches_invitations_off_and_on(client):
    buyer = make_customer()
    client.force_login(buyer)
    for switch, expected in [({}, 0), ({"wants_invitations": "on"}, 1)]:
        client.post("/accounts/profile/", {"display_name": buyer.display_name} | switch)
        shipped(buyer)
        keep_house()
        assert INVITATIONS.count() == expected
