"""Changes to an account. Those that the scorer reads are kept as dated events."""

from collections.abc import Iterable

from django.db import transaction
from django.utils import timezone

from shop.models import Category, NameChange, User
from shop.signals import customer_history_changed


@transaction.atomic
def update_profile(
    *, customer: User, display_name: str, location: str, interests: Iterable[Category], wants_invitations: bool
) -> None:
    change_name(customer=customer, display_name=display_name)
    customer.location, customer.wants_invitations = location, wants_invitations
    customer.save(update_fields=["location", "wants_invitations"])
    customer.interests.set(interests)


@transaction.atomic
def change_name(*, customer: User, display_name: str) -> None:
    old_name = User.objects.select_for_update(no_key=True).get(pk=customer.pk).display_name
    customer.display_name = display_name
    if display_name != old_name:
        customer.save(update_fields=["display_name"])
        NameChange.objects.create(user=customer, old_name=old_name, new_name=display_name)
        customer_history_changed.send(User, customer_id=customer.pk)


@transaction.atomic
def confirm_email(*, customer: User) -> None:
    """Record the first confirmation. A later address leaves the date alone, so that history replays the same."""
    now = timezone.now()
    if User.objects.filter(pk=customer.pk, email_confirmed_at=None).update(email_confirmed_at=now):
        customer.email_confirmed_at = now
        customer_history_changed.send(User, customer_id=customer.pk)
