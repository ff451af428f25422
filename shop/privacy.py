"""A customer's right to a copy of their data, and to have it erased."""

from typing import Any, cast

from allauth.account.models import EmailAddress
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.forms import model_to_dict

from shop.fulfilment import REFUSALS, call_off
from shop.models import Cart, CartLine, Mail, Order, User
from shop.signals import customer_data_wanted, customer_erased

ERASED_NAME = "Deleted account"
ADDRESS = ("recipient", "street", "city", "postcode")  # the country stays on an order, since tax depends on it


class ErasureRefused(Exception):
    """The message says why."""


def data_of(customer: User) -> dict[str, Any]:
    account = model_to_dict(customer, ["email", "display_name", "joined_at", "email_confirmed_at", "last_login"])
    sections: dict[str, Any] = {
        "account": account | {"location": str(customer.location), "wants_invitations": customer.wants_invitations},
        "addresses": list(customer.addresses.values(*ADDRESS, "country", "used_at")),
        "interests": [category.name for category in customer.interests.all()],
        "name_changes": list(customer.name_changes.values("old_name", "new_name", "changed_at")),
        "cart": list(CartLine.objects.filter(cart__customer=customer).values("variant__product__name", "quantity")),
        "orders": [
            _order_data(order)
            for order in customer.orders.order_by("pk").prefetch_related("lines", "payment", "refunds")
        ],
    }
    for _, more in customer_data_wanted.send(User, customer=customer):
        sections |= cast(dict[str, Any], more)
    return sections


def _order_data(order: Order) -> dict[str, Any]:
    return model_to_dict(order, exclude=["customer"]) | {
        "country": str(order.country),
        "payment": model_to_dict(order.payment, ["amount", "paid_at"]) if hasattr(order, "payment") else None,
        "lines": [
            model_to_dict(line, exclude=["id", "order", "product", "variant", "seller"]) for line in order.lines.all()
        ],
        "refunds": [model_to_dict(refund, ["amount", "refunded_at"]) for refund in order.refunds.all()],
    }


def erase_customer(*, customer: User) -> None:
    """Orders stay, without the person. So does an empty account, which the moderation log refers to.

    Cancelling a card order waits for Stripe, so call this outside any transaction.
    """
    if User.objects.filter(pk=customer.pk, is_superuser=True).exists():
        raise ErasureRefused(
            "An administrator's account cannot be deleted. Ask another to take that role from it first."
        )
    for order in customer.orders.filter(status=Order.Status.AWAITING_PAYMENT).order_by("pk"):
        try:
            call_off(order=order)
        except REFUSALS as refusal:
            raise ErasureRefused(f"The account was not deleted. {refusal}") from refusal
    _erase(customer)


@transaction.atomic
def _erase(customer: User) -> None:
    customer = User.objects.select_for_update(no_key=True).get(pk=customer.pk)
    customer_erased.send(User, customer=customer)
    customer.orders.update(customer=None, tracking="", awaits_invitation=False, **dict.fromkeys(ADDRESS, ""))
    for owned in (
        customer.name_changes.all(),
        customer.addresses.all(),
        Cart.objects.filter(customer=customer),
        EmailAddress.objects.filter(user=customer),
        Mail.objects.filter(about=customer),
        LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(User), object_id=str(customer.pk)),
    ):
        owned.delete()
    for links in (customer.interests, customer.groups, customer.user_permissions):
        links.clear()
    empty = User(pk=customer.pk, email=f"{customer.pk}@erased.invalid", display_name=ERASED_NAME, is_active=False)
    empty.joined_at = customer.joined_at  # a changed date would make its neighbours' reviews look like a burst
    empty.set_unusable_password()
    empty.save()
