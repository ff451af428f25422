from django.contrib import admin
from django.forms import ModelForm
from django.http import HttpRequest

from shop.models import Discount, ShippingMethod, TaxRate

admin.site.register(ShippingMethod, list_display=["name", "price", "free_from"])
admin.site.register(TaxRate, list_display=["country", "name", "percent", "on_shipping"])


@admin.register(Discount)
class DiscountAdmin(admin.ModelAdmin):
    list_display = ["code", "percent", "amount", "minimum", "ends_at", "uses", "most_uses"]
    search_fields = ["code"]
    readonly_fields = ["uses"]

    def save_model(self, request: HttpRequest, obj: Discount, form: ModelForm, change: bool) -> None:
        obj.save(update_fields=list(form.fields) if change else None)  # checkout may be counting a use
