import pytest
from django.core import mail
from django.utils import timezone

from shop.mail import queue_message, send_due_mail
from shop.models import Mail

pytestmark = pytest.mark.django_db


def queue(subject="Hello"):
    queue_message(key="greeting", to="someone@example.com", about=None, subject=subject, body="Text")


def test_mail_waits_out_a_server_that_is_down_and_goes_once(settings, dead_port):
    working, settings.EMAIL_BACKEND = settings.EMAIL_BACKEND, "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", dead_port
    queue()
    send_due_mail()
    assert Mail.objects.get().due_at > timezone.now()
    settings.EMAIL_BACKEND = working
    Mail.objects.update(due_at=timezone.now())
    for _ in range(2):
        send_due_mail()
        queue()
    assert [message.subject for message in mail.outbox] == ["Hello"]
    assert Mail.objects.values_list("to", "body").get() == ("", "")


def test_a_line_break_in_a_subject_adds_no_header():
    queue("Hello\nBcc: other@example.com")
    send_due_mail()
    assert mail.outbox[0].message()["Bcc"] is None
