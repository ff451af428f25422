"""Who is calling, what they may reach and how often. Cookies count for nothing here, so there is no CSRF check."""

from typing import Any

from django.contrib.auth.models import AnonymousUser
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from api.models import Token
from api.tokens import token_for
from shop.models import User
from shop.operations.limits import MINUTE, Limit

CALLS = Limit("calls to the API", 600, MINUTE)


class BearerToken(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User | AnonymousUser, Token] | None:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        if not scheme:
            return None
        if scheme.lower() != "bearer":
            raise AuthenticationFailed("Send the token as “Authorization: Bearer TOKEN”.")
        if not (token := token_for(secret.strip())):
            raise AuthenticationFailed("This token is unknown or has been revoked.")
        return token.user or AnonymousUser(), token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class Visitor(BasePermission):
    message = "A scoring client's token can only score reviews."

    def has_permission(self, request: Any, view: Any) -> bool:
        return not (request.auth and request.auth.client)


class Customer(BasePermission):
    message = Visitor.message

    def has_permission(self, request: Any, view: Any) -> bool:
        return request.user.is_authenticated


class Moderator(BasePermission):
    message = "This needs a moderator's token."

    def has_permission(self, request: Any, view: Any) -> bool:
        return request.user.is_staff and request.user.has_perm("reviews.moderate")


class ScoringClient(BasePermission):
    message = "This needs a scoring client's token."

    def has_permission(self, request: Any, view: Any) -> bool:
        return bool(request.auth and request.auth.client)


class Throttle(BaseThrottle):
    def allow_request(self, request: Any, view: Any) -> bool:
        """Raises RateLimited, as the limits shared with the pages do. All of a holder's tokens count together."""
        if request.auth:
            CALLS.spend((request.auth.user_id, request.auth.client_id))
        else:
            CALLS.spend_for_address(request)
        return True
