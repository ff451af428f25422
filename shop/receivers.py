from typing import Any

from allauth.account.models import EmailAddress
from django.http import HttpRequest

from shop.accounts import confirm_email
from shop.carts import adopt_cart
from shop.models import User
from shop.request_carts import SESSION_KEY


def note_confirmed_email(email_address: EmailAddress, **_: Any) -> None:
    confirm_email(customer=email_address.user)


def keep_visitors_cart(request: HttpRequest, user: User, **_: Any) -> None:
    if cart_id := request.session.pop(SESSION_KEY, None):
        adopt_cart(customer=user, cart_id=cart_id)
