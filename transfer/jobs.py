"""An upload's life: previewed, perhaps mended, confirmed and imported. transfer.slow_tasks does the running."""

from collections.abc import Collection
from datetime import timedelta
from functools import partial
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone

from shop.background import enqueue
from transfer.models import Part, Upload
from transfer.progress import progress_of

State = Upload.State

MOST_BYTES = 100 << 20
PART_BYTES = 1 << 20
WAITS_FOR = timedelta(days=1)  # for a person, before the file is deleted
LISTED_FOR = timedelta(days=30)
WAITING = (State.PREVIEWED, State.REFUSED)
ENDED = (State.DONE, State.FAILED, State.DISCARDED)
WORKER_DIED = "The worker stopped before it finished. Upload the file again: nothing is imported twice."


@transaction.atomic
def start_upload(*, kind: str, file: UploadedFile, date_order: str = "", download_pictures: bool = False) -> Upload:
    upload = Upload.objects.create(
        kind=kind, name=file.name or "", date_order=date_order, download_pictures=download_pictures
    )
    for content in iter(partial(file.read, PART_BYTES), b""):
        upload.parts.create(content=content)
    enqueue("transfer.slow_tasks.run_upload", upload.pk)
    return upload


def preview_again(*, upload: Upload, date_order: str, mapping: dict[str, str]) -> None:
    move(upload=upload, since=WAITING, to=State.QUEUED, date_order=date_order, mapping=mapping, is_confirmed=False)


def confirm_upload(*, upload: Upload) -> None:
    move(upload=upload, since=[State.PREVIEWED], to=State.QUEUED, is_confirmed=True)


def discard_upload(*, upload: Upload) -> None:
    move(upload=upload, since=[State.QUEUED, *WAITING], to=State.DISCARDED, result={})


def fail_if_abandoned(*, upload: Upload) -> None:
    # A second worker that lost the race for the job clears its progress for a moment.
    is_under_way = upload.changed_at < timezone.now() - timedelta(seconds=10)
    if upload.state == State.RUNNING and is_under_way and not progress_of(upload.pk):
        move(upload=upload, since=[State.RUNNING], to=State.FAILED, result={"problems": [WORKER_DIED]})


def tidy_uploads() -> None:
    for upload in Upload.objects.filter(state=State.RUNNING):
        fail_if_abandoned(upload=upload)
    for upload in Upload.objects.filter(state__in=WAITING, changed_at__lt=timezone.now() - WAITS_FOR):
        discard_upload(upload=upload)
    Upload.objects.filter(state__in=ENDED, changed_at__lt=timezone.now() - LISTED_FOR).delete()


@transaction.atomic
def move(*, upload: Upload, since: Collection[str], to: str, **changes: Any) -> bool:
    """Does nothing if the upload has changed since it was read, so a repeated click or task is harmless."""
    as_read = Upload.objects.filter(pk=upload.pk, state__in=since, changed_at=upload.changed_at)
    moved = bool(as_read.update(state=to, changed_at=timezone.now(), **changes))
    upload.refresh_from_db()
    if moved and to in ENDED:
        Part.objects.filter(upload=upload).delete()
    if moved and to == State.QUEUED:
        enqueue("transfer.slow_tasks.run_upload", upload.pk)
    return moved
