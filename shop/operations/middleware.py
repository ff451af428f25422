from math import ceil
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from shop.operations.accounts import limit_form
from shop.operations.limits import RateLimited


class RateLimitMiddleware(MiddlewareMixin):
    """Limits the account forms, and answers RateLimited from any view with a page that says when to retry."""

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        if request.method not in ("GET", "HEAD", "OPTIONS") and request.resolver_match:
            try:
                limit_form(request, request.resolver_match.view_name)
            except RateLimited as refusal:
                return self.process_exception(request, refusal)
        return None

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, RateLimited):
            return None
        context = {"what": exception.limit.what, "minutes": ceil(exception.retry_after / 60)}
        response = render(request, "rate_limited.html", context, status=429)
        response["Retry-After"] = exception.retry_after
        return response
