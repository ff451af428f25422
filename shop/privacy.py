"""A customer's right to a copy of their data, and to have it erased."""

from typing import Any, cast

from allauth.account.models import EmailAddress
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.forms import model_to_dict

from shop.models import Cart, CartLine, Mail, Order, User
from shop.signals import customer_data_wanted, customer_erased

ERASED_NAME = "Deleted account"
ADDRESS = ("recipient", "street", "city", "postcode")  # the country stays on an order, since tax depends on it


class ErasureRefused(Exception):
    """The message says why."""


def data_of(customer: User) -> dict[str, Any]:
    account = model_to_dict(customer, ["email", "display_name", "joined_at", "email_confirmed_at", "last_login"])
    sections: dict[str, Any] = {
        "account": account | {"location": str(customer.location)},
        "interests": [category.name for category in customer.interests.all()],
        "name_changes": list(customer.name_changes.values("old_name", "new_name", "changed_at")),
        "cart": list(CartLine.objects.filter(cart__customer=customer).values("variant__product__name", "quantity")),
        "orders": [_order_data(order) for order in customer.orders.order_by("pk").prefetch_related("lines", "refunds")],
    }
    for _, more in customer_data_wanted.send(User, customer=customer):
        sections |= cast(dict[str, Any], more)
    return sections


def _order_data(order: Order) -> dict[str, Any]:
    return model_to_dict(order, exclude=["customer"]) | {
        "country": str(order.country),
        "lines": [
            model_to_dict(line, exclude=["id", "order", "product", "variant", "seller"]) for line in order.lines.all()
        ],
        "refunds": [model_to_dict(refund, ["amount", "refunded_at"]) for refund in order.refunds.all()],
    }


@transaction.atomic
def erase_customer(*, customer: User) -> None:
    """Orders stay, without the person. So does an empty account, which the moderation log refers to."""
    customer = User.objects.select_for_update(no_key=True).get(pk=customer.pk)
    if customer.is_superuser:
        raise ErasureRefused(
            "An administrator's account cannot be deleted. Ask another to take that role from it first."
        )
    customer_erased.send(User, customer=customer)
    customer.orders.update(customer=None, **dict.fromkeys(ADDRESS, ""))
    for owned in (
        customer.name_changes.all(),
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
