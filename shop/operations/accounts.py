"""Puts allauth under the shop's rate limits. Its own are kept in a cache, which each process has to itself."""

from typing import Any

from django.http import HttpRequest

from shop.account_adapter import AccountAdapter
from shop.models import User
from shop.operations import limits
from shop.operations.clients import client_address

BY_ADDRESS = {
    "account_login": limits.SIGN_INS,
    "account_signup": limits.REGISTRATIONS,
    "account_reset_password": limits.RESETS,
    "account_reset_password_from_key": limits.RESETS,
}
BY_ACCOUNT = ("account_email", "account_change_password", "account_set_password")


def limit_form(request: HttpRequest, url_name: str) -> None:
    if url_name in BY_ADDRESS:
        BY_ADDRESS[url_name].spend_for_address(request)
    if url_name == "account_reset_password" and (email := request.POST.get("email", "").strip().lower()):
        limits.RESET_EMAILS.spend(email)
    if url_name in BY_ACCOUNT and request.user.is_authenticated:
        limits.ACCOUNT_CHANGES.spend(request.user.pk)


class LimitedAccountAdapter(AccountAdapter):
    def get_client_ip(self, request: HttpRequest) -> str:
        return client_address(request)

    def authenticate(self, request: HttpRequest, **credentials: Any) -> User | None:
        # Counted first and given back on success, so that parallel guesses cannot outrun the count.
        email = credentials.get("email", "").lower()
        limits.WRONG_PASSWORDS.spend(email)
        if user := super().authenticate(request, **credentials):
            limits.WRONG_PASSWORDS.refund(email)
        return user
