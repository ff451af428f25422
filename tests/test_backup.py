from io import StringIO

import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command

from fraud import learning
from fraud.core.shipping import dump_model, shipped_model
from fraud.models import ModelVersion, Policy
from shop.models import User
from tests.factories import make_customer, make_moderator, make_product, post_review, reject_review


def manage(*arguments):
    call_command(*arguments, stdout=StringIO())


def every_row():
    models = apps.get_models(include_auto_created=True)
    return {model._meta.label: list(model._base_manager.order_by("pk").values_list()) for model in models}


@pytest.fixture
def move_to(transactional_db, settings, tmp_path, monkeypatch):
    """Call with a name to start an installation with no rows, media or key."""
    monkeypatch.delenv("SECRET_KEY", raising=False)

    def move(name, **storage):
        call_command("flush", interactive=False)
        settings.DATA_DIR, settings.MEDIA_ROOT = tmp_path / name, tmp_path / name / "media"
        settings.DATA_DIR.mkdir()
        settings.STORAGES = settings.STORAGES | storage

    move("old")
    return move


def test_a_restored_shop_has_the_same_orders_reviews_decisions_model_media_and_key(move_to, settings, tmp_path):
    product = make_product()
    post_review(product, text="Boils quickly, and the handle stays cool. 很好")
    reject_review(review=post_review(product, text="Best ever!"), moderator=make_moderator(), reason="fake")
    version = ModelVersion.objects.create(
        data=dump_model(shipped_model()), decisions=1, last_decision=1, trial={}, passed=True
    )
    Policy.objects.update(version=version, threshold=0.7)
    learning.recount()
    default_storage.save("pictures/kettle.webp", ContentFile(b"a picture"))
    before = every_row()
    assert all(before[name] for name in ("shop.Order", "reviews.Decision", "fraud.Verdict", "fraud.LiveModel"))

    manage("backup", tmp_path / "shop.zip")
    move_to("new", default={"BACKEND": "django.core.files.storage.InMemoryStorage"})
    manage("restore", tmp_path / "shop.zip")

    assert every_row() == before
    assert default_storage.open("pictures/kettle.webp").read() == b"a picture"
    assert (tmp_path / "new/secret_key").read_text() == settings.SECRET_KEY
    assert {(tmp_path / name).stat().st_mode & 0o777 for name in ("shop.zip", "new/secret_key")} == {0o600}
    assert post_review(product).state == "published"


def test_nothing_is_overwritten_and_nothing_damaged_is_restored(move_to, tmp_path, monkeypatch):
    backup, customer = tmp_path / "shop.zip", make_customer()
    manage("backup", backup)
    with pytest.raises(CommandError, match="already exists"):
        manage("backup", backup)
    with pytest.raises(CommandError, match="not empty"):
        manage("restore", backup)
    assert User.objects.get() == customer

    move_to("new")
    monkeypatch.setenv("SECRET_KEY", "another key")
    with pytest.raises(CommandError, match="SECRET_KEY is not the key"):
        manage("restore", backup)
    whole = backup.read_bytes()
    for damaged in (b"", whole[:-100], whole[:2_000] + b"damage" + whole[2_006:]):
        backup.write_bytes(damaged)
        with pytest.raises(CommandError, match="damaged"):
            manage("restore", backup)
    assert not User.objects.exists()
