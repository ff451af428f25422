"""Email goes through the database, in the transaction that causes it, so a mail server that is down loses nothing."""

import logging
from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core.mail import EmailMessage
from django.template import Context, Engine
from django.utils import timezone

from shop.background import enqueue
from shop.models import Mail, User

logger = logging.getLogger(__name__)
MOST_ATTEMPTS = 30  # about four days of them
LONGEST_WAIT = timedelta(hours=4)
AT_ONCE = 200


def queue_mail(
    *,
    key: str,
    to: User,
    template: str,
    context: dict[str, Any],
    delay: timedelta = timedelta(),
    headers: dict[str, str] | None = None,
) -> None:
    """Send templates/mail/TEMPLATE.txt, whose first line is the subject. A key that was used before sends nothing."""
    context = {"shop_name": settings.SHOP_NAME, "site_url": settings.SITE_URL, "recipient": to} | context
    text = Engine.get_default().get_template(f"mail/{template}.txt").render(Context(context, autoescape=False))
    subject, _, body = text.strip().partition("\n")
    queue_message(key=key, to=to.email, about=to, subject=subject, body=body.strip(), delay=delay, headers=headers)


def queue_message(
    *,
    key: str,
    to: str,
    about: User | None,
    subject: str,
    body: str,
    delay: timedelta = timedelta(),
    headers: dict[str, str] | None = None,
) -> None:
    subject, due_at = " ".join(subject.split())[:300], timezone.now() + delay
    mail = Mail(key=key, to=to, about=about, subject=subject, body=body, headers=headers or {}, due_at=due_at)
    Mail.objects.bulk_create([mail], ignore_conflicts=True)
    if not delay:
        enqueue("shop.tasks.send_mail")


def cancel_mail(keys: Iterable[str]) -> int:
    """Withdraw those that have not been tried yet, and return how many."""
    return Mail.objects.filter(key__in=keys, attempts=0).delete()[0]


def send_due_mail() -> None:
    for mail in Mail.objects.filter(due_at__lte=timezone.now()).order_by("due_at")[:AT_ONCE]:
        # The next attempt is booked first. That claims the mail, and covers a worker that dies while sending.
        retry_at = timezone.now() + min(timedelta(minutes=2**mail.attempts), LONGEST_WAIT)
        claim = Mail.objects.filter(pk=mail.pk, attempts=mail.attempts)
        if not claim.update(attempts=mail.attempts + 1, due_at=retry_at):
            continue
        row, forgotten = Mail.objects.filter(pk=mail.pk), {"to": "", "subject": "", "body": "", "headers": {}}
        try:
            EmailMessage(mail.subject, mail.body, to=[mail.to], headers=mail.headers).send()
        except (OSError, ValueError) as error:
            logger.warning("Mail “%s” was not sent on attempt %s: %s", mail.key, mail.attempts + 1, error)
            if mail.attempts + 1 >= MOST_ATTEMPTS:
                row.update(due_at=None, **forgotten)
        else:
            row.update(due_at=None, sent_at=timezone.now(), **forgotten)
