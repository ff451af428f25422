from celery import shared_task

from shop.cards.settling import settle_orders


@shared_task
def settle() -> None:
    settle_orders()
