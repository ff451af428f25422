"""Every failure, in one shape."""

import logging
from collections.abc import Iterator
from typing import Any

from django.core import exceptions as django
from django.http import Http404, HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from rest_framework.exceptions import APIException, ValidationError
from rest_framework.response import Response

from reviews.moderation import Conflict
from shop.background import NoAnswer
from shop.cards.errors import CardError
from shop.carts import CartRefused
from shop.checkout import CheckoutRefused
from shop.operations.limits import RateLimited

logger = logging.getLogger(__name__)

CODES = {
    400: "invalid",
    401: "not_authenticated",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    409: "conflict",
    413: "too_large",
    415: "unsupported_media_type",
    429: "rate_limited",
    500: "server_error",
    503: "unavailable",
}
WAIT = 10  # seconds, for a worker to come back


def handle(error: Exception, context: Any) -> Response:
    match error:
        case ValidationError():
            fields = dict(_by_path(error.detail, ""))
            path, faults = next(iter(fields.items()))
            return _failure(400, f"{path}: {faults[0]}", fields=fields)
        case APIException():
            challenge = {"WWW-Authenticate": "Bearer"} if error.status_code == 401 else None
            return _failure(error.status_code, str(error.detail), headers=challenge)
        case django.ValidationError():
            return _failure(400, " ".join(error.messages))
        case django.RequestDataTooBig():
            return _failure(413, str(error))
        case django.SuspiciousOperation():
            return _failure(400, "The request's host or query string cannot be accepted.")
        case django.PermissionDenied():
            return _failure(403, str(error))
        case Http404():
            return _failure(404, str(error))
        case Conflict() | CartRefused() | CheckoutRefused() | CardError():
            return _failure(409, str(error))
        case RateLimited():
            return _failure(429, str(error), headers={"Retry-After": str(error.retry_after)})
        case NoAnswer():
            logger.warning("%s", error)
            return _failure(503, "The scorer did not answer. Try again shortly.", headers={"Retry-After": str(WAIT)})
    logger.error("An API call failed", exc_info=error)
    return _failure(500, "Something went wrong on our side.")


@csrf_exempt
def no_such_address(request: HttpRequest) -> JsonResponse:
    hint = "See /api/v1/docs/." if request.path.endswith("/") else "Addresses end with a slash."
    return JsonResponse(_failure(404, f"There is nothing at this address. {hint}").data, status=404)


def _failure(status: int, message: str, *, fields: Any = None, headers: dict[str, str] | None = None) -> Response:
    error = {"code": CODES.get(status, "invalid"), "message": message, "fields": fields or {}}
    return Response({"error": error}, status, headers=headers)


def _by_path(detail: Any, path: str) -> Iterator[tuple[str, list[str]]]:
    """Nested faults under flat names, such as `reviews.3.rating`."""
    if isinstance(detail, list) and all(isinstance(each, str) for each in detail):
        yield from [(path or "body", detail)] if detail else []
        return
    for key, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
        yield from _by_path(inner, path if key == "non_field_errors" else f"{path}.{key}".lstrip("."))
