"""The admin's menu, arranged by a merchant's work. Django would arrange it by app, from A to Z."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.urls import reverse
from django.utils.text import slugify

MENU = {
    "Selling": {
        "shop.order": "Take payment, ship, cancel and refund.",
        "shop.product": "Names, prices, stock and pictures.",
        "shop.category": "How shoppers browse the catalogue.",
        "shop.seller": "Who sells each product.",
        "shop.discount": "Money off at checkout.",
    },
    "Reviews": {
        "fraud.case": "Reviews that wait for a decision.",
        "fraud.group": "Rings and bursts, to decide in one go.",
        "fraud.sellercase": "Sellers whose photos need a look.",
        "fraud.dashboard": "The backlog, and how the scorer is doing.",
        "reviews.decision": "Who decided what, and when.",
        "fraud.lab": "See what the scorer makes of a text.",
    },
    "Setting up": {
        "shop.shippingmethod": "Where you deliver, and for how much.",
        "shop.taxrate": "The tax for each country.",
        "fraud.policy": "How readily a review is held.",
        "transfer.upload": "Products, orders and reviews, as files.",
    },
    "People and access": {
        "shop.user": "Customers and staff.",
        "auth.group": "What each kind of staff may do.",
        "account.emailaddress": "Which addresses are confirmed.",
        "api.token": "Keys for programs that use the API.",
        "fraud.client": "Other shops that have reviews scored here.",
    },
}


class Site(admin.AdminSite):
    index_template = "admin/home.html"

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        apps = super().get_app_list(request, app_label)
        if app_label:
            return apps
        allowed = {entry["model"]._meta.label_lower: entry for app in apps for entry in app["models"]}
        sections = {
            name: [allowed.pop(label) | {"purpose": purpose} for label, purpose in entries.items() if label in allowed]
            for name, entries in MENU.items()
        } | {"More": list(allowed.values())}
        home = reverse("admin:index")
        return [
            {"name": name, "app_label": slugify(name), "app_url": f"{home}#{slugify(name)}", "models": entries}
            for name, entries in sections.items()
            if entries
        ]
