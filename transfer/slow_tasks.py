"""Runs uploads. Web processes queue these by name and never import this module."""

import logging
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from celery import shared_task

from fraud.core.progress import Step
from shop.files.sheets import BadFile, ending_of
from transfer import jobs
from transfer.importing import Options
from transfer.models import Upload
from transfer.orders import import_orders
from transfer.products import import_products
from transfer.progress import reporting
from transfer.reviews import import_reviews

logger = logging.getLogger(__name__)
State = Upload.State

IMPORTERS = {"products": import_products, "orders": import_orders, "reviews": import_reviews}
# What a person may map a file's columns to.
COLUMNS = {
    "products": "name price handle sku variant stock description category seller published pictures",
    "orders": "name email customer_name created_at financial_status total lineitem_name lineitem_sku lineitem_price "
    "lineitem_quantity",
    "reviews": "product_name product_handle product_sku rating title text created_at reviewer_name reviewer_email "
    "review_id state reply",
}
CRASHED = "An error stopped it, and the worker's log has the details. Upload the file again: nothing is imported twice."


@shared_task
def run_upload(upload_id: int) -> None:
    if not (upload := Upload.objects.filter(pk=upload_id, state=State.QUEUED).first()):
        return
    with reporting(upload.pk) as step:
        if jobs.move(upload=upload, since=[State.QUEUED], to=State.RUNNING):
            jobs.move(upload=upload, since=[State.RUNNING], **_outcome(upload, step))


@shared_task
def sweep() -> None:
    """Pick up what a dead worker or broker left."""
    jobs.tidy_uploads()
    for upload_id in Upload.objects.filter(state=State.QUEUED).order_by("pk").values_list("pk", flat=True):
        run_upload(upload_id)


def _outcome(upload: Upload, step: Step) -> dict[str, Any]:
    options = Options(
        dry_run=not upload.is_confirmed,
        date_order=upload.date_order or None,
        mapping=upload.mapping,
        download_pictures=upload.download_pictures,
        step=step,
    )
    try:
        with TemporaryDirectory() as folder:
            summary = IMPORTERS[upload.kind](_saved(upload, Path(folder)), options)
    except BadFile as error:
        mappable = {"header": error.header, "columns": COLUMNS[upload.kind].split()} if error.header else {}
        problems = [problem.replace(" with --map", " below") for problem in error.problems]
        return {"to": State.REFUSED, "result": {"problems": problems}, **mappable}
    except Exception:
        logger.exception("Upload %s failed", upload.pk)
        return {"to": State.FAILED, "result": {"problems": [CRASHED]}}
    result = {"counts": str(summary), "layout": summary.layout, "notes": summary.notes}
    return {
        "to": State.DONE if upload.is_confirmed else State.PREVIEWED,
        "result": result | {"placeholders": summary.placeholders},
    }


def _saved(upload: Upload, folder: Path) -> Path:
    path = folder / f"upload{ending_of(upload.name)}"
    with path.open("wb") as file:
        file.writelines(upload.parts.order_by("pk").values_list("content", flat=True).iterator(1))
    return path
