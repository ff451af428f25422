"""The schema, and a page for reading it and trying calls. Both are open to anyone."""

from functools import cache
from typing import Any

from csp.decorators import csp_update
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator


@require_safe
def schema(request: HttpRequest) -> JsonResponse:
    return JsonResponse(_schema())


@require_safe
@csp_update({"img-src": ["data:"]})  # Swagger UI's style sheet holds its icons
def docs(request: HttpRequest) -> HttpResponse:
    return render(request, "api/docs.html")


@cache
def _schema() -> dict[str, Any]:
    return SchemaGenerator().get_schema(public=True)
