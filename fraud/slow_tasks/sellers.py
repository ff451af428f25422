import logging

from celery import shared_task

from fraud.core.photos import NetworkMissing
from fraud.sellers.checks import check_some_photos
from shop.background import enqueue

logger = logging.getLogger(__name__)


@shared_task
def check_photos() -> None:
    """Queued by a new picture or a decision. It also runs on a timer, for whatever was lost on the way."""
    try:
        if check_some_photos():
            enqueue("fraud.slow_tasks.sellers.check_photos")
    except NetworkMissing as error:
        logger.warning("Photos were not checked. %s", error)
