from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.widgets import AdminIntegerFieldWidget
from django.core.files.uploadedfile import UploadedFile
from django.db.models import Exists, OuterRef, QuerySet, Subquery, Sum
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from shop.admin.searching import IndexedSearch
from shop.listings import cover_of
from shop.models import Category, Picture, Product, Seller, Variant
from shop.pictures import MAX_BYTES, add_picture, read_picture
from shop.search import with_sku
from shop.stock import adjust_stock
from shop.templatetags.storefront import money, picture_url


def _preview(name: str | None, *, height: int) -> str:
    return format_html('<img src="{}" alt="" height="{}" loading="lazy">', picture_url(name, 200), height)


class CatalogueAdmin(admin.ModelAdmin):
    search_fields = ["name"]
    prepopulated_fields = {"slug": ["name"]}
    show_full_result_count = False
    list_per_page = 50

    def save_model(self, request: HttpRequest, obj: Any, form: forms.ModelForm, change: bool) -> None:
        """Write only what was edited, since the shop keeps the other columns up to date itself."""
        obj.save(update_fields=form.changed_data if change else None)

    @admin.display(description="Products")
    def its_products(self, owner: Seller | Category) -> str:
        url = f"{reverse('admin:shop_product_changelist')}?{owner._meta.model_name}__id__exact={owner.pk}"
        return format_html('<a href="{}">Show products</a>', url)


@admin.register(Seller)
class SellerAdmin(CatalogueAdmin):
    list_display = ["name", "slug", "standing", "its_products"]
    fields = ["name", "slug", "about"]

    @admin.display(ordering="is_suspended")
    def standing(self, seller: Seller) -> str:
        return "Suspended" if seller.is_suspended else "Selling"


@admin.register(Category)
class CategoryAdmin(CatalogueAdmin):
    list_display = ["name", "slug", "its_products"]


class VariantForm(forms.ModelForm):
    """Takes a change of stock and not a total, because customers go on buying while the page is open."""

    price = forms.DecimalField(min_value=0, max_digits=12, decimal_places=2, widget=AdminIntegerFieldWidget)
    add_to_stock = forms.IntegerField(
        required=False,
        min_value=-1_000_000,
        max_value=1_000_000,
        widget=AdminIntegerFieldWidget,
        help_text="A negative number takes stock away.",
    )

    class Meta:
        model = Variant
        fields = ["name", "sku", "price", "position"]
        widgets = {"name": forms.TextInput(attrs={"size": 16}), "sku": forms.TextInput(attrs={"size": 14})}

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


class PictureForm(forms.ModelForm):
    image = forms.FileField(
        label="File",
        widget=forms.FileInput(attrs={"accept": "image/jpeg,image/png,image/webp,image/avif,image/gif"}),
        help_text=f"JPEG, PNG, WebP, AVIF or GIF, up to {MAX_BYTES // 10**6} MB.",
    )
    position = forms.IntegerField(
        required=False, min_value=0, max_value=9999, help_text="The lowest is the cover. Leave empty to put it last."
    )

    class Meta:
        model = Picture
        fields = ["description"]
        widgets = {"description": forms.TextInput(attrs={"size": 30})}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.initial.update(image=self.instance.image, position=self.instance.position)

    def has_changed(self) -> bool:
        """A spare row with nothing but a position is still empty."""
        return super().has_changed() and bool(self.instance.pk or self.changed_data != ["position"])

    def clean_image(self) -> Any:
        if isinstance(file := self.cleaned_data["image"], UploadedFile):
            read_picture(file)
        return file

    def _post_clean(self) -> None:
        """Leave the row alone, so that an upload can reach it only through `add_picture`."""

    def save(self, commit: bool = True) -> Picture:
        picture, edits = self.instance, self.cleaned_data
        if "image" in self.changed_data:
            picture = add_picture(product=picture.product, file=edits["image"], description=edits["description"])
            if self.instance.pk:
                Picture.objects.filter(pk=self.instance.pk).delete()
        picture.description = edits["description"]
        if edits["position"] is not None:
            picture.position = edits["position"]
        picture.save(update_fields=["description", "position"])
        return picture


class PictureInline(admin.TabularInline):
    model = Picture
    form = PictureForm
    fields = ["preview", "image", "description", "position"]
    readonly_fields = ["preview"]
    extra = 1

    def preview(self, picture: Picture) -> str:
        return _preview(picture.image.name, height=72) if picture.pk else ""


class ProductForm(forms.ModelForm):
    def clean(self) -> None:
        super().clean()
        seller = self.cleaned_data.get("seller")
        if seller and seller.is_suspended and self.cleaned_data.get("is_listed"):
            self.add_error("is_listed", f"{seller} is suspended, so its products cannot be listed.")


class StockFilter(admin.SimpleListFilter):
    title = parameter_name = "stock"

    def lookups(self, request: HttpRequest, model_admin: admin.ModelAdmin) -> list[tuple[str, str]]:
        return [("0", "A variant is sold out"), ("5", "A variant has 5 or fewer")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Product]) -> QuerySet[Product]:
        if (most := self.value()) not in dict(self.lookup_choices):
            return queryset
        return queryset.filter(Exists(Variant.objects.filter(product=OuterRef("pk"), stock__lte=int(str(most)))))


@admin.register(Product)
class ProductAdmin(IndexedSearch, CatalogueAdmin):
    form = ProductForm
    list_display = ["cover", "name", "price", "stock", "seller", "is_listed"]
    list_display_links = ["name"]
    list_select_related = ["seller"]
    list_filter = ["is_listed", StockFilter, "category"]
    search_help_text = "Part of a name, or a whole SKU."
    ordering = ["-id"]
    actions = ["list_products", "unlist_products"]
    autocomplete_fields = ["seller", "category"]
    fields = ["name", "slug", "seller", "category", "description", "is_listed"]
    inlines = [VariantInline, PictureInline]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Product]:
        variants = Variant.objects.filter(product=OuterRef("pk")).values("product")
        return (
            super()
            .get_queryset(request)
            .annotate(
                cover_name=cover_of("pk"),
                total_stock=Subquery(variants.annotate(total=Sum("stock")).values("total")),
            )
        )

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Product], search_term: str
    ) -> tuple[QuerySet[Product], bool]:
        named, _ = super().get_search_results(request, queryset, search_term)
        if search_term and (by_sku := list(with_sku(search_term.strip()).values_list("product", flat=True))):
            return named | queryset.filter(pk__in=by_sku), False
        return named, False

    @admin.display(description="Picture")
    def cover(self, product: Any) -> str:
        return _preview(product.cover_name, height=40)

    @admin.display(description="Price from")
    def price(self, product: Product) -> str | None:
        return None if product.lowest_price is None else money(product.lowest_price)

    def stock(self, product: Any) -> int:
        return product.total_stock or 0

    @admin.action(description="Show selected products in the shop", permissions=["change"])
    def list_products(self, request: HttpRequest, products: QuerySet[Product]) -> None:
        if products.filter(seller__is_suspended=True).exists():
            self.message_user(request, "The products of suspended sellers stay hidden.", messages.WARNING)
        self._set_listed(request, products.filter(seller__is_suspended=False), is_listed=True)

    @admin.action(description="Hide selected products from the shop", permissions=["change"])
    def unlist_products(self, request: HttpRequest, products: QuerySet[Product]) -> None:
        self._set_listed(request, products, is_listed=False)

    def _set_listed(self, request: HttpRequest, products: QuerySet[Product], *, is_listed: bool) -> None:
        # Once staff have chosen, the end of a seller's suspension no longer lists the product.
        count = products.update(is_listed=is_listed, is_suspended=False)
        self.message_user(request, f"Products {'shown' if is_listed else 'hidden'}: {count:,}.")
