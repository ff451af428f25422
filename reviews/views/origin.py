"""Where a review comes from. It wraps only the views that post or edit one, so that browsing sets no identifier."""

import secrets
from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse

from shop.operations.clients import client_address

DEVICE_COOKIE = "device"
DEVICE_LIFETIME = timedelta(days=400)  # the longest that browsers allow


def with_origin(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Pass the view `ip` and `device`. The device's id has its own cookie, so that it outlasts signing out."""

    @wraps(view)
    def wrapper(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        device = request.get_signed_cookie(DEVICE_COOKIE, default=None) or secrets.token_urlsafe(16)
        response = view(request, ip=client_address(request), device=device, **kwargs)
        response.set_signed_cookie(
            DEVICE_COOKIE, device, max_age=DEVICE_LIFETIME, httponly=True, samesite="Lax", secure=request.is_secure()
        )
        return response

    return wrapper
