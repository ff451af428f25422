from celery import shared_task

from reviews import privacy


@shared_task
def purge_identifiers() -> None:
    privacy.purge_identifiers()
