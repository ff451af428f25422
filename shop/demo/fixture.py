"""What loading the demo fixture needs beyond its rows: an empty shop, and the pictures."""

import json
from collections import defaultdict

from django.apps import apps
from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage

FIXTURE = settings.FILES_DIR / "fixtures" / "demo.json"
# The fixture leaves low keys free in these, so that `createsuperuser` may come first.
ACCOUNTS = ("shop.user", "account.emailaddress")


def rows_in_the_way(database: str) -> list[str]:
    """The kinds of row, such as "products", that the fixture would overwrite or mix with."""
    keys = defaultdict(list)
    for row in json.loads(FIXTURE.read_bytes()):
        keys[row["model"]].append(row["pk"])
    found = []
    for label, taken in keys.items():
        model = apps.get_model(label)
        rows = model._default_manager.using(database)
        if (rows.filter(pk__in=taken) if label in ACCOUNTS else rows).exists():
            found.append(str(model._meta.verbose_name_plural))
    return found


def store_pictures() -> None:
    for picture in FIXTURE.parent.glob("pictures/*.webp"):
        name = f"demo/{picture.name}"
        if not default_storage.exists(name):
            with picture.open("rb") as content:
                default_storage.save(name, File(content))
