from celery import shared_task
from django.core.management import call_command


@shared_task
def train_on_decisions() -> None:
    call_command("train_lstm")
