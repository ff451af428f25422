"""A customer's address book. Orders keep their own copy, so nothing here changes one."""

from dataclasses import asdict, dataclass

from django.db import transaction

from shop.models import SavedAddress, User

MOST_ADDRESSES = 20


@dataclass(frozen=True)
class Address:
    recipient: str
    street: str
    city: str
    postcode: str
    country: str


@transaction.atomic
def save_address(*, customer: User, address: Address, replacing: SavedAddress | None = None) -> None:
    """Put the address first in the book, once. Past the limit, the one longest unused is dropped."""
    if replacing:
        forget_address(address=replacing)
    customer.addresses.filter(**asdict(address)).delete()
    customer.addresses.create(**asdict(address))
    customer.addresses.filter(pk__in=customer.addresses.values("pk")[MOST_ADDRESSES:]).delete()


def forget_address(*, address: SavedAddress) -> None:
    address.delete()
