from celery import shared_task

from fraud import learning


@shared_task
def recount() -> None:
    if learning.awaits_recount():
        learning.recount()


@shared_task
def refit() -> None:
    learning.refit()
    learning.recount()  # which also follows the lengths that shoppers find useful
