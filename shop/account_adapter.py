from typing import Any
from urllib.parse import urlsplit
from uuid import uuid4

from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings
from django.forms import Form
from django.http import HttpRequest

from shop.mail import queue_message
from shop.models import User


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
        context = {"request": self.request, "email": email} | context | links | {"current_site": site}
        mail = self.render_mail(template_prefix, email, context)
        about = context.get("user") or User.objects.filter(email=email.lower()).first()
        queue_message(key=f"account {uuid4()}", to=email, about=about, subject=mail.subject, body=mail.body)


def _on_this_site(url: str) -> str:
    return settings.SITE_URL + urlsplit(url)._replace(scheme="", netloc="").geturl()
