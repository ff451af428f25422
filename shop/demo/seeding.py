"""The demo's database: whether it is the demo's own, what goes into it, and who can sign in."""

import secrets

from allauth.account.models import EmailAddress
from django.contrib.auth.models import Group
from django.core.management import call_command
from django.db import connection, transaction
from django.utils import timezone

from shop.models import User
from shop.signals import demo_prepared

# The demo knows its own database by this group, which grants nothing and which no customer can create.
MARK = "Created by the demo"
EMAILS = {"Customer": "customer1@example.com", "Moderator": "moderator@example.com", "Admin": "admin@example.com"}


def is_seeded() -> bool:
    return Group._meta.db_table in connection.introspection.table_names() and Group.objects.filter(name=MARK).exists()


@transaction.atomic
def seed() -> None:
    call_command("loaddata", "demo", verbosity=0)
    Group.objects.create(name=MARK)


@transaction.atomic
def issue_sign_ins() -> list[tuple[str, str, str]]:
    """A role, an email and a new password for each of the demo's accounts. The old passwords stop working."""
    sign_ins = []
    for role, email in EMAILS.items():
        profile = {"display_name": f"Demo {role.lower()}", "email_confirmed_at": timezone.now()}
        user, _ = User.objects.get_or_create(email=email, defaults=profile)
        password = secrets.token_hex(8)
        user.set_password(password)
        user.is_active, user.is_staff, user.is_superuser = True, role != "Customer", role == "Admin"
        user.save()
        EmailAddress.objects.get_or_create(user=user, email=email, defaults={"verified": True, "primary": True})
        if role == "Moderator":
            user.groups.add(Group.objects.get(name="Moderators"))
        sign_ins.append((role, email, password))
    return sign_ins


def announce() -> None:
    demo_prepared.send(None, moderator=User.objects.get(email=EMAILS["Moderator"]))
