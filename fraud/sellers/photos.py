"""Keeps a Photo for each picture. Web processes import this, so it only ever queues the encoding."""

from contextlib import suppress

from django.conf import settings
from django.core.files.storage import default_storage
from django.db.models import F, OuterRef, Subquery

from fraud.deep import has_deep
from fraud.models.sellers import Photo
from shop.background import enqueue
from shop.models import Picture, Seller
from shop.pictures import thumbnail_name

WIDTH = 400  # pixels, of the thumbnail that is encoded, shown and kept


def queue_photo_check() -> None:
    # With no worker the task would run here, and load PyTorch in the middle of a request.
    if has_deep() and not settings.CELERY_TASK_ALWAYS_EAGER:
        enqueue("fraud.slow_tasks.sellers.check_photos")


def note_picture(*, picture: Picture) -> None:
    Photo.objects.create(picture=picture, seller_id=picture.product.seller_id)
    queue_photo_check()


def note_missed_pictures() -> None:
    """Fixtures add pictures with no signal, and a product can pass to another seller."""
    missed = Picture.objects.filter(photo=None).values_list("pk", "product__seller", "product__created_at")
    photos = [Photo(picture_id=pk, seller_id=seller, added_at=at) for pk, seller, at in missed]
    Photo.objects.bulk_create(photos, batch_size=500, ignore_conflicts=True)
    moved = Photo.objects.filter(picture__isnull=False).exclude(seller=F("picture__product__seller"))
    owner = Picture.objects.filter(pk=OuterRef("picture")).values("product__seller")
    moved.update(seller=Subquery(owner[:1]), is_compared=False)


def release_picture(*, picture: Picture) -> None:
    """Before a picture is deleted. A suspended seller's photo stays, to know them by if they come back."""
    seller = Seller.objects.filter(products=picture.product_id, is_suspended=True).first()
    if seller is None:
        Photo.objects.filter(picture=picture).delete()
        return
    image = b""
    with suppress(OSError):
        image = thumbnail_of(picture)
    Photo.objects.update_or_create(picture=picture, defaults={"seller": seller, "kept_image": image, "picture": None})


def thumbnail_of(picture: Picture) -> bytes:
    with default_storage.open(thumbnail_name(str(picture.image), WIDTH)) as file:
        return bytes(file.read())
