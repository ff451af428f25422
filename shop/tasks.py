from celery import shared_task

from shop.housekeeping import expire_transfers, forget_visitors
from shop.mail import send_due_mail
from shop.signals import housekeeping_due


@shared_task
def send_mail() -> None:
    send_due_mail()


@shared_task
def keep_house() -> None:
    expire_transfers()
    forget_visitors()
    housekeeping_due.send(None)
