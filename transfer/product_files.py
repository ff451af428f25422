"""Products as Shopify, WooCommerce or a mapped sheet lists them, checked and not yet saved."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path

from django.utils import timezone
from django.utils.html import linebreaks

from shop.descriptions import description_html
from shop.models import Variant
from transfer.importing import Options, Summary
from transfer.matching import folded, slug_of
from transfer.tables import Row, Table

UNCOUNTED_STOCK = 100
MOST_VARIANTS = 5_000
OPTIONS = ["variant", "option2", "option3", "option4", "option5"]
COLUMNS = {
    "handle": "url_handle",
    "name": "title",
    "description": "body_html",
    "seller": "vendor",
    "category": "categories",
    "sku": "variant_sku",
    "price": "variant_price regular_price",
    "stock": "variant_inventory_qty inventory_quantity",
    "published": "published_on_online_store",
    "pictures": "image_src product_image_url images",
    "picture_description": "image_alt_text",
    "variant_picture": "variant_image variant_image_url",
    "tracker": "variant_inventory_tracker inventory_tracker",
    **{name: f"option{n}_value attribute_{n}_value_s" for n, name in enumerate(OPTIONS, start=1)},
    **dict.fromkeys(["type", "product_category", "status", "id", "parent", "short_description", "in_stock"], ""),
    **dict.fromkeys(["visibility_in_catalog", "sale_price", "date_sale_price_starts", "date_sale_price_ends"], ""),
}


@dataclass
class Draft:
    handle: str
    sku: str
    name: str
    description: str
    seller: str
    category: str
    is_listed: bool
    variants: dict[str, Variant] = field(default_factory=dict)  # by name
    pictures: dict[str, str] = field(default_factory=dict)  # address: description


def read_products(path: Path, options: Options) -> tuple[list[Draft], Summary]:
    dates = ["date_sale_price_starts", "date_sale_price_ends"]
    table = Table(path, options, COLUMNS, numbers=["price", "sale_price", "stock"], dates=dates)
    table.require("name", "price")
    header, reader = set(table.sheet.header), _Reader()
    if {"type", "regular_price"} <= header:
        summary = Summary("WooCommerce products")
        reader.read_woocommerce(table)
    else:
        summary = Summary("Shopify products" if header & {"variant_price", "url_handle"} else "Named columns")
        reader.read_by_handle(table)
    table.sheet.refuse_if_faulty()
    for draft in reader.drafts:
        if not draft.variants:
            draft.is_listed = False
            reader.notes["Hidden, having no price of their own"].append(draft.name)
    for what, names in reader.notes.items():
        summary.note(what, list(dict.fromkeys(names)))
    return reader.drafts, summary


class _Reader:
    def __init__(self) -> None:
        self.drafts: list[Draft] = []
        self.notes: dict[str, list[str]] = defaultdict(list)

    def read_by_handle(self, table: Table) -> None:
        """A product's first row describes it. Later rows add a variant, a picture or both."""
        groups: dict[str, list[Row]] = defaultdict(list)
        for row in table:
            groups[slug_of(row["handle"]) if row["handle"] else folded(row["name"]) or f" {row.place}"].append(row)
        for rows in groups.values():
            first = next((row for row in rows if row["name"]), rows[0])
            draft = self._product(first, first["category"] or first["type"] or first["product_category"])
            for row in rows:
                if any(row[name] for name in ("price", "sku", "stock", *OPTIONS)):
                    row.require("price")
                    self._variant(draft, row)
                self._pictures(draft, row)

    def read_woocommerce(self, table: Table) -> None:
        parents: dict[str, Draft] = {}
        variations = []
        for row in table:
            kind = row["type"].casefold()
            if "variation" in kind:
                variations.append(row)
                continue
            categories = re.split(r"(?<!\\),", row["category"])
            draft = self._product(row, categories[0].replace("\\,", ","), line_break="\\n")
            if len(categories) > 1:
                self.notes["Put in the first of their categories"].append(draft.name)
            parents |= {row["sku"]: draft, f"id:{row['id']}": draft}
            if "external" in kind:
                draft.is_listed = False
                self.notes["Hidden, being sold on another site"].append(draft.name)
            if "variable" not in kind and (row["price"] or row["sale_price"]):
                self._variant(draft, row, has_options=False)
            self._pictures(draft, row)
        for row in variations:
            if not row["parent"] or not (parent := parents.get(row["parent"])):
                row.complain("parent", "names no product in this file")
                continue
            if row.flag("published") is False or not (row["price"] or row["sale_price"]):
                self.notes["Variations left out, being disabled or without a price"].append(row["name"])
            else:
                self._variant(parent, row)
            self._pictures(parent, row)

    def _product(self, row: Row, category: str, *, line_break: str = "\n") -> Draft:
        row.require("name")
        source = "description" if row["description"] else "short_description"
        description = row.text(source, 500_000).replace(line_break, "\n").replace("\r\n", "\n")
        if (html := description_html(description)) != linebreaks(description, autoescape=True):
            if html.count("<") < description.count("<"):
                self.notes["Scripts, pictures or styling taken out of the description"].append(row["name"])
            description = str(html)
        if len(category := category.rpartition(" > ")[2].strip()) > 120:
            row.complain("category", "is longer than 120 characters")
        draft = Draft(
            handle=row.text("handle", 255),
            sku=row["sku"],
            name=row.text("name", 255),
            description=description,
            seller=row.text("seller", 120),
            category=category,
            is_listed=False not in [row.flag(name) for name in ("published", "status", "visibility_in_catalog")],
        )
        self.drafts.append(draft)
        return draft

    def _variant(self, draft: Draft, row: Row, *, has_options: bool = True) -> None:
        values = [row.text(option, 120) for option in OPTIONS if has_options]
        name = " / ".join(value for value in values if value not in ("", "Default Title"))
        if name in draft.variants:
            row.complain("variant", f"repeats a variant of {draft.name!r}; give each its own option values")
        elif len(name) > 120 >= max(map(len, values), default=0):
            row.complain("variant", "and the other options are together longer than 120 characters")
        elif len(draft.variants) == MOST_VARIANTS:
            row.complain("variant", f"is past the limit of {MOST_VARIANTS:,} variants to a product")
        if re.fullmatch(r"\d[.,]\d+E\+\d+", sku := row.text("sku", 64)):
            self.notes["SKUs that a spreadsheet seems to have rounded"].append(sku)
        price, stock = self._price(draft, row), self._stock(draft, row)
        draft.variants[name] = Variant(name=name, sku=sku, price=price, stock=stock, position=len(draft.variants))

    def _price(self, draft: Draft, row: Row) -> Decimal:
        price, sale, now = row.amount("price"), row.amount("sale_price"), timezone.now()
        starts, ends = row.date("date_sale_price_starts") or now, row.date("date_sale_price_ends") or now
        if sale is not None and (price is None or starts.date() <= now.date() <= ends.date()):
            self.notes["Priced at their sale price"].append(draft.name)
            return sale
        return price or Decimal(0)

    def _stock(self, draft: Draft, row: Row) -> int:
        stock = row.count("stock")
        if stock is None:
            uncounted = row.flag("in_stock") or ("tracker" in row.table.cells and not row["tracker"])
            stock = UNCOUNTED_STOCK if uncounted else 0
            self.notes[f"Stock set to {stock}, since the file does not count it"].append(draft.name)
        elif stock < 0:
            self.notes["Stock set to 0, since it was oversold"].append(draft.name)
        return max(stock, 0)

    def _pictures(self, draft: Draft, row: Row) -> None:
        description = row.text("picture_description", 512)
        if len(description) > 255:
            self.notes["A picture's description cut to 255 characters"].append(draft.name)
        for address in filter(None, re.split(r",\s*(?=https?://)", row["pictures"])):
            draft.pictures[address] = draft.pictures.get(address) or description[:255]
        if row["variant_picture"]:
            draft.pictures.setdefault(row["variant_picture"], "")
