import logging
from typing import Any
from urllib.parse import urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings
from django.contrib import messages
from django.forms import Form
from django.http import HttpRequest

from shop.models import User

logger = logging.getLogger(__name__)


class AccountAdapter(DefaultAccountAdapter):
    def save_user(self, request: HttpRequest, user: User, form: Form, commit: bool = True) -> User:
        user.display_name, user.location = form.cleaned_data["display_name"], form.cleaned_data["location"]
        super().save_user(request, user, form)
        user.interests.set(form.cleaned_data["interests"])
        return user

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        # allauth builds links from the Host header, which whoever asks for a password reset can choose.
        links = {name: _on_this_site(url) for name, url in context.items() if name.endswith("_url")}
        site = {"name": settings.SHOP_NAME, "domain": settings.SITE_URL}
        try:
            super().send_mail(template_prefix, email, context | links | {"current_site": site})
        except OSError:  # includes every SMTP error
            logger.exception("Could not send %s", template_prefix)
            self.request.mail_failed = True
            messages.warning(self.request, "We could not send you an email just now. Please ask for it again later.")

    def add_message(
        self, request: HttpRequest, level: int, message_template: str | None = None, *args: Any, **kwargs: Any
    ) -> None:
        claims_sent = message_template == "account/messages/email_confirmation_sent.txt"
        if not (claims_sent and getattr(request, "mail_failed", False)):
            super().add_message(request, level, message_template, *args, **kwargs)


def _on_this_site(url: str) -> str:
    return settings.SITE_URL + urlsplit(url)._replace(scheme="", netloc="").geturl()
