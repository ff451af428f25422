from typing import Any

from django.contrib import admin
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse


def page_of(record: Model) -> str:
    return reverse(f"admin:shop_{record._meta.model_name}_change", args=[record.pk])


def ask_to_confirm(request: HttpRequest, record: Model, *, title: str, advice: str, **more: Any) -> HttpResponse:
    context = {"title": title, "subtitle": str(record), "advice": advice, "opts": record._meta, "back": page_of(record)}
    return render(request, "admin/shop/confirm.html", admin.site.each_context(request) | context | more)
