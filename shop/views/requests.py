from django.http import HttpRequest

from shop.models import User


class CustomerRequest(HttpRequest):
    """The type of a request that has passed `login_required`."""

    user: User
