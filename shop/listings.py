"""The queries behind lists of products. Each list is one query, however long it is."""

from django.db.models import Exists, OuterRef, QuerySet, Subquery

from shop.models import CartLine, Category, Picture, Product, Variant
from shop.pricing import Quote


def cover_of(product: str) -> Subquery:
    """The file name of the first picture of the product in the outer query's column `product`."""
    return Subquery(Picture.objects.filter(product=OuterRef(product)).values("image")[:1])


_variants = Variant.objects.filter(product=OuterRef("pk"))

IN_STOCK = Exists(_variants.filter(stock__gt=0))
LISTED = Product.objects.filter(is_listed=True).order_by("-created_at", "-id")
CATEGORIES = Category.objects.filter(Exists(LISTED.filter(category=OuterRef("pk"))))  # those that shoppers see

# Built once, since putting subqueries together costs more than running them.
CARDS = (
    LISTED.select_related("rating")
    .defer("description", "created_at")
    .annotate(
        cover=cover_of("pk"),
        highest_price=Subquery(_variants.order_by("-price").values("price")[:1]),
        in_stock=IN_STOCK,
    )
)


def categories_with_covers() -> list[Category]:
    """The categories that have something for sale, each with the cover of its newest product."""
    newest = LISTED.filter(category=OuterRef("pk"))
    cover = Subquery(newest.annotate(cover=cover_of("pk")).values("cover")[:1])
    return list(CATEGORIES.annotate(cover=cover))


def quote_with_covers(lines: QuerySet[CartLine]) -> Quote:
    return Quote(list(lines.select_related("variant__product").annotate(cover=cover_of("variant__product"))))
