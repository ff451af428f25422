"""Which of the shop's products a row of another shop's file means."""

import re
from collections import defaultdict
from collections.abc import Iterable
from hashlib import sha256
from typing import NamedTuple
from unicodedata import normalize

from django.utils.text import slugify

from shop.models import Category, Product, Seller, Variant
from transfer.importing import BATCH, Summary

PLACEHOLDERS = "imported-placeholders"  # the slug of their category, and of their seller
_STRAIGHTENED = str.maketrans("–—‘’“”", "--''\"\"")


class Reference(NamedTuple):
    """Where a file gives only its own shop's number, make a handle of it, such as "woocommerce-product-12"."""

    handle: str = ""
    sku: str = ""
    name: str = ""


def slug_of(text: str, longest: int = 240) -> str:
    """The text itself if it is a slug. Texts that a slug cannot spell get a digest, so that they stay apart."""
    if re.fullmatch(r"[-\w]+", text, re.ASCII) and len(text) <= longest:
        return text.lower()
    slug = slugify(text)
    if slug and len(slug) <= longest and len(slug) == len(slugify(text, allow_unicode=True)):
        return slug
    return f"{slug[: longest - 9]}-{sha256(text.casefold().encode()).hexdigest()[:8]}".lstrip("-")


def folded(name: str) -> str:
    """The same however an editor spaced, cased or curled it."""
    return " ".join(normalize("NFKC", name).casefold().translate(_STRAIGHTENED).split())


def full_name(product: str, variant: str) -> str:
    """As Shopify names an order's line."""
    return f"{product} - {variant}" if variant else product


class Catalogue:
    """Every product and variant, read in two queries."""

    def __init__(self) -> None:
        self.by_slug: dict[str, Product] = {}
        self.by_sku: dict[str, list[Product]] = defaultdict(list)
        self.by_name: dict[str, list[Product]] = defaultdict(list)
        self.variants: dict[str, list[Variant]] = defaultdict(list)  # by their product's slug
        self.placeholders: set[str] = set()
        self._suffixes: dict[str, int] = defaultdict(lambda: 1)
        products = Product.objects.select_related("category").defer("description").order_by("pk").in_bulk()
        for variant in Variant.objects.all():
            self.variants[products[variant.product_id].slug].append(variant)
        for product in products.values():
            self.add(product, is_placeholder=product.category.slug == PLACEHOLDERS and not product.is_listed)

    def add(self, product: Product, *, is_placeholder: bool = False) -> None:
        self.by_slug[product.slug] = product
        variants = self.variants[product.slug]
        for sku in {folded(variant.sku) for variant in variants} - {""}:
            self.by_sku[sku].append(product)
        for name in {product.name, *(full_name(product.name, variant.name) for variant in variants)}:
            self.by_name[folded(name)].append(product)
        if is_placeholder:
            self.placeholders.add(product.slug)

    def find(self, reference: Reference) -> Product | None:
        """By handle, SKU, then name. A SKU or a name that several products share settles nothing."""
        if reference.handle and (product := self.by_slug.get(slug_of(reference.handle))):
            return product
        sharing = self.by_sku.get(folded(reference.sku), []), self.by_name.get(folded(reference.name), [])
        for products in sharing:
            if len(products) == 1:
                return products[0]
        placeholders = (product for products in sharing for product in products if product.slug in self.placeholders)
        return None if reference.handle else next(placeholders, None)

    def variant_of(self, product: Product, sku: str, name: str) -> Variant | None:
        variants = self.variants[product.slug]
        by_sku = [variant for variant in variants if sku and folded(variant.sku) == folded(sku)]
        by_name = [variant for variant in variants if folded(full_name(product.name, variant.name)) == folded(name)]
        return next((found[0] for found in (by_sku, by_name, variants) if len(found) == 1), None)

    def free_slug(self, text: str) -> str:
        slug = stem = slug_of(text)
        while slug in self.by_slug:
            self._suffixes[stem] += 1
            slug = f"{stem}-{self._suffixes[stem]}"
        return slug

    def match(self, references: Iterable[Reference], summary: Summary) -> dict[Reference, Product]:
        """A product for every reference. Unknown ones get a hidden placeholder, which the summary lists."""
        found = {reference: self.find(reference) for reference in dict.fromkeys(references)}
        matches, new = {}, []
        for reference, product in found.items():
            # Within one file, two handles are two products, even under one name.
            product = product or self.find(Reference(reference.handle) if reference.handle else reference)
            if product is None:
                name = reference.name or reference.handle or reference.sku or "Unnamed product"
                product = Product(name=name[:255], slug=self.free_slug(reference.handle or name), is_listed=False)
                if reference.sku:
                    self.variants[product.slug] = [Variant(product=product, sku=reference.sku[:64], price=0)]
                self.add(product, is_placeholder=True)
                new.append(product)
            matches[reference] = product
        if new:
            self._save_placeholders(new)
            summary.placeholders += [product.name for product in new]
        return matches

    def _save_placeholders(self, products: list[Product]) -> None:
        seller, _ = Seller.objects.get_or_create(slug=PLACEHOLDERS, defaults={"name": "Unknown seller"})
        category, _ = Category.objects.get_or_create(slug=PLACEHOLDERS, defaults={"name": "Imported placeholders"})
        for product in products:
            product.seller, product.category = seller, category
        Product.objects.bulk_create(products, BATCH)
        Variant.objects.bulk_create([variant for product in products for variant in self.variants[product.slug]], BATCH)


def match_products(references: Iterable[Reference], summary: Summary) -> dict[Reference, Product]:
    return Catalogue().match(references, summary)
