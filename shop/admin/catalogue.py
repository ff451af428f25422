from django import forms
from django.contrib import admin

from shop.models import Category, Picture, Product, Seller, Variant
from shop.stock import adjust_stock


@admin.register(Seller, Category)
class NameAndSlugAdmin(admin.ModelAdmin):
    list_display = ["name", "slug"]
    search_fields = ["name"]
    prepopulated_fields = {"slug": ["name"]}


class VariantForm(forms.ModelForm):
    """Takes a change of stock and not a total, because customers go on buying while the page is open."""

    price = forms.DecimalField(min_value=0, max_digits=12, decimal_places=2)
    add_to_stock = forms.IntegerField(
        required=False, min_value=-1_000_000, max_value=1_000_000, help_text="A negative number takes stock away."
    )

    class Meta:
        model = Variant
        fields = ["name", "sku", "price", "position"]

    def save(self, commit: bool = True) -> Variant:
        variant = super().save(commit=False)
        if commit:
            variant.save(update_fields=VariantForm.Meta.fields if variant.pk else None)
            if change := self.cleaned_data["add_to_stock"]:
                adjust_stock(variant=variant, by=change)
        return variant


class VariantInline(admin.TabularInline):
    model = Variant
    form = VariantForm
    fields = ["name", "sku", "price", "stock", "add_to_stock", "position"]
    readonly_fields = ["stock"]
    min_num = 1
    extra = 0


class PictureInline(admin.TabularInline):
    model = Picture
    extra = 1


@admin.register(Product)
class ProductAdmin(admin.ModelAdmin):
    list_display = ["name", "seller", "category", "is_listed"]
    list_select_related = ["seller", "category"]
    list_filter = ["is_listed", "category"]
    search_fields = ["name"]
    ordering = ["-id"]
    show_full_result_count = False
    autocomplete_fields = ["seller", "category"]
    prepopulated_fields = {"slug": ["name"]}
    fields = ["name", "slug", "seller", "category", "description", "is_listed"]
    inlines = [VariantInline, PictureInline]
