"""Accounts for another shop's customers. Nobody can sign in to one until its owner resets the password."""

from collections.abc import Iterable
from datetime import datetime
from hashlib import sha256
from secrets import token_hex
from typing import NamedTuple

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from shop.models import User
from transfer.importing import batches

STAND_IN_DOMAIN = "@imported.invalid"
NAMELESS = "Imported customer"


class Person(NamedTuple):
    email: str  # their own, or from `stand_in_email`
    name: str
    seen_at: datetime


def parse_email(cell: str) -> str:
    try:
        validate_email(cell if len(cell) <= 254 else "")
    except ValidationError:
        raise ValueError("is not an email address") from None
    return cell.lower()


def stand_in_email(key: str) -> str:
    """For someone with no email. The same key gives the same account, and no mail can reach it."""
    return f"no-email-{sha256(key.encode()).hexdigest()[:24]}{STAND_IN_DOMAIN}"


def accounts_for(people: Iterable[Person]) -> dict[str, int]:
    """Each account's id, by lower-case email. A new one joins when it was first seen; others are left as they are."""
    first: dict[str, Person] = {}
    for person in sorted(people, key=lambda person: person.seen_at):
        first.setdefault(person.email.lower(), person)
    ids: dict[str, int] = {}
    for emails in batches(first):
        ids.update(User.objects.filter(email__in=emails).values_list("email", "pk"))
        new = [_account(email, first[email]) for email in emails if email not in ids]
        ids.update((user.email, user.pk) for user in User.objects.bulk_create(new))
    return ids


def _account(email: str, person: Person) -> User:
    return User(
        email=email,
        display_name=person.name[:60] or NAMELESS,
        joined_at=person.seen_at,
        password=UNUSABLE_PASSWORD_PREFIX + token_hex(20),  # set_unusable_password draws one letter at a time
        wants_invitations=not email.endswith(STAND_IN_DOMAIN),
    )
