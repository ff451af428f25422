from django.conf import settings
from django.contrib import admin

from shop.admin import accounts, catalogue, orders, pricing

__all__ = ["accounts", "catalogue", "orders", "pricing"]

admin.site.site_header = admin.site.site_title = f"{settings.SHOP_NAME} admin"
admin.site.index_title = "Home"
