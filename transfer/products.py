"""Importing a catalogue. What the shop already has is never overwritten."""

from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from pathlib import Path
from typing import TypeVar

from django.conf import settings
from django.core.exceptions import ValidationError

from shop.files.batches import batched
from shop.models import Category, Picture, Product, Seller, Variant
from shop.pictures import add_picture
from transfer.downloads import DownloadFailed, download
from transfer.importing import BATCH, Options, Summary, all_or_nothing, batches
from transfer.matching import Catalogue, folded, slug_of
from transfer.placeholders import Placeholders
from transfer.product_files import Draft, read_products

Named = TypeVar("Named", Seller, Category)
DOWNLOADS_AT_ONCE = 6
FILLED = ["name", "slug", "description", "seller", "category", "is_listed", "is_suspended"]


def import_products(path: Path, options: Options) -> Summary:
    with options.step("Reading the file"):
        drafts, summary = read_products(path, options)
    with options.step("Saving products"), all_or_nothing(options):
        products = _save(drafts, summary)
    pictured = set(Picture.objects.values_list("product", flat=True))
    wanted = [(product, draft) for product, draft in zip(products, drafts, strict=True) if product.pk not in pictured]
    if options.download_pictures and not options.dry_run:
        _add_pictures(wanted, options, summary)
    elif pictures := sum(len(draft.pictures) for _, draft in wanted):
        summary.notes.append(f"Pictures not downloaded ({pictures:,}): a run with --download-pictures fetches them.")
    return summary


def _save(drafts: list[Draft], summary: Summary) -> list[Product]:
    catalogue = Catalogue()
    placeholders = Placeholders(catalogue, drafts)
    taken: set[int] = set()
    products, fresh, kept = [], [], []
    variants: list[Variant] = []
    for draft in drafts:
        product = _same_product(draft, catalogue, taken)
        if product and product.slug not in catalogue.placeholders:
            kept.append(draft.name)
        else:
            product = placeholders.claim(draft, product)
            slug = slug_of(draft.handle or draft.name)
            if product.slug != slug:
                product.slug = catalogue.free_slug(slug)
            catalogue.by_slug[product.slug], catalogue.variants[product.slug] = product, []
            fresh.append((product, draft))
        own = catalogue.variants[product.slug]
        names, skus = {variant.name for variant in own}, {variant.sku for variant in own} - {""}
        for variant in draft.variants.values():
            if variant.name not in names and variant.sku not in skus:
                variant.product, variant.position = product, len(own)
                own.append(variant)
                variants.append(variant)
        taken.add(id(product))
        products.append(product)
    placeholders.drop_variants()
    _fill(fresh, summary)
    Variant.objects.bulk_create(variants, BATCH)
    placeholders.hand_over(summary)
    summary.note("Already in the shop, so their text, prices and stock were left as they are", kept)
    summary.counts.update(product=len(fresh), variant=len(variants))
    return products


def _same_product(draft: Draft, catalogue: Catalogue, taken: set[int]) -> Product | None:
    """By handle where the file has one. Otherwise by SKU, then by name unless the SKUs say that it is another."""
    if draft.handle:
        product = catalogue.by_slug.get(slug_of(draft.handle))
        return None if id(product) in taken else product
    skus = dict.fromkeys(folded(variant.sku) for variant in draft.variants.values() if variant.sku)
    alike = [product for sku in skus for product in catalogue.by_sku.get(sku, [])]
    alike.sort(key=lambda product: folded(product.name) != folded(draft.name))
    for product in catalogue.by_name.get(folded(draft.name), []):
        if not (skus and any(variant.sku for variant in catalogue.variants[product.slug])):
            alike.append(product)
    real = (product for product in alike if product.slug not in catalogue.placeholders)
    return next((product for product in real if id(product) not in taken), None)


def _fill(fresh: list[tuple[Product, Draft]], summary: Summary) -> None:
    sellers = _by_name(Seller, [draft.seller or settings.SHOP_NAME for _, draft in fresh])
    categories = _by_name(Category, [draft.category or "Other" for _, draft in fresh])
    for product, draft in fresh:
        product.name, product.description = draft.name, draft.description
        product.seller = sellers[folded(draft.seller or settings.SHOP_NAME)]
        product.category = categories[folded(draft.category or "Other")]
        product.is_suspended = draft.is_listed and product.seller.is_suspended
        product.is_listed = draft.is_listed and not product.is_suspended
    summary.note("Hidden while their seller is suspended", [each.name for each, _ in fresh if each.is_suspended])
    for filled in batches(product for product, _ in fresh if product.pk):
        Product.objects.bulk_update(filled, FILLED)
    Product.objects.bulk_create([product for product, _ in fresh if not product.pk], BATCH)


def _by_name(model: type[Named], names: list[str]) -> dict[str, Named]:
    existing = list(model.objects.all())
    known, slugs, new = {folded(row.name): row for row in existing}, {row.slug for row in existing}, []
    for name in names:
        if folded(name) not in known:
            slug = slug_of(name, 110)
            slug = f"{slug}-{len(slugs)}" if slug in slugs else slug
            slugs.add(slug)
            known[folded(name)] = model(name=name, slug=slug)
            new.append(known[folded(name)])
    model.objects.bulk_create(new, BATCH)
    return known


def _add_pictures(wanted: list[tuple[Product, Draft]], options: Options, summary: Summary) -> None:
    """After the import has committed, so that a slow server holds no lock and a dead link loses nothing."""
    pictures = [(product, *picture) for product, draft in wanted for picture in draft.pictures.items()]
    tried = added = 0
    with options.step("Downloading pictures") as advance, ThreadPoolExecutor(DOWNLOADS_AT_ONCE) as pool:
        for some in batched(pictures, DOWNLOADS_AT_ONCE):
            downloads = [pool.submit(download, address) for _, address, _ in some]
            for (product, address, description), content in zip(some, downloads, strict=True):
                try:
                    add_picture(product=product, file=BytesIO(content.result()), description=description)
                    added += 1
                except (DownloadFailed, ValidationError) as error:
                    summary.notes.append(f"No picture for {product} from {address[:200]}: {error.args[0]}")
            tried += len(some)
            advance(tried, len(pictures))
    summary.notes.append(f"Pictures downloaded: {added:,} of {len(pictures):,}")
