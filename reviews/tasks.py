from celery import shared_task

from reviews import privacy
from reviews.models import Review


@shared_task
def purge_identifiers() -> None:
    privacy.purge_identifiers(Review.objects.all())
