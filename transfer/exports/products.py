"""The catalogue under Shopify's column names: a row for each variant or picture."""

from collections.abc import Iterator
from itertools import zip_longest
from urllib.parse import urljoin

from django.conf import settings

from shop.models import Product
from shop.pictures import media_url
from transfer.exports.reading import by_id
from transfer.matching import PLACEHOLDERS

HEADER = [
    *("Handle", "Title", "Body (HTML)", "Vendor", "Type", "Published"),
    *("Option1 Name", "Option1 Value", "Variant SKU", "Variant Price", "Variant Inventory Qty"),
    *("Image Src", "Image Alt Text"),
]


def rows() -> Iterator[list[str]]:
    yield HEADER
    products = Product.objects.exclude(category__slug=PLACEHOLDERS, is_listed=False)
    products = products.select_related("seller", "category").prefetch_related("variants", "pictures")
    for product in by_id(products):
        about = [product.name, product.description, product.seller.name, product.category.name]
        about += [str(product.is_listed).lower(), "Title"]
        for variant, picture in list(zip_longest(product.variants.all(), product.pictures.all())) or [(None, None)]:
            sold, shown = [""] * 4, [""] * 2
            if variant:
                sold = [variant.name or "Default Title", variant.sku, str(variant.price), str(variant.stock)]
            if picture:
                shown = [urljoin(settings.SITE_URL, media_url(str(picture.image))), picture.description]
            yield [product.slug, *about, *sold, *shown]
            about = [""] * len(about)
