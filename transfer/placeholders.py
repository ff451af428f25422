"""Handing a placeholder's orders and reviews to the real product, once a file brings it."""

from collections import defaultdict

from reviews.models import Review
from shop.models import OrderLine, Product, Variant
from transfer.badges import verify_reviews
from transfer.importing import Summary, batches
from transfer.matching import PLACEHOLDERS, Catalogue, folded, full_name, slug_of
from transfer.product_files import Draft


class Placeholders:
    def __init__(self, catalogue: Catalogue, drafts: list[Draft]) -> None:
        self.catalogue = catalogue
        # One that a handle in the file names is kept for that product.
        self.free = catalogue.placeholders - {slug_of(draft.handle) for draft in drafts if draft.handle}
        reviews = Review.objects.filter(product__category__slug=PLACEHOLDERS)
        self.reviewed = set(reviews.values_list("product", flat=True).distinct())
        self.heirs: dict[int, tuple[Product, Draft]] = {}  # by the placeholder's id
        self.stranded: list[str] = []

    def claim(self, draft: Draft, product: Product | None) -> Product:
        """The product to fill in: the one given, or a placeholder, or else a new one."""
        skus = [draft.sku, *(variant.sku for variant in draft.variants.values())]
        names = [draft.name, *(full_name(draft.name, name) for name in draft.variants)]
        alike = [other for sku in skus for other in self.catalogue.by_sku.get(folded(sku), [])]
        alike += [other for name in names for other in self.catalogue.by_name.get(folded(name), [])]
        found = {other.slug: other for other in alike if other.slug in self.free}
        self.free.difference_update(found)
        claimed = sorted(found.values(), key=lambda other: other.pk not in self.reviewed)
        product = product or (claimed[0] if claimed else Product())
        for other in [product, *claimed]:
            if other is not product and other.pk in self.reviewed:
                self.stranded.append(other.name)
            elif other.pk:
                self.heirs[other.pk] = product, draft
        return product

    def drop_variants(self) -> None:
        for ids in batches(self.heirs):
            Variant.objects.filter(product__in=ids).delete()

    def hand_over(self, summary: Summary) -> None:
        """Call it once the products and their variants are saved."""
        customers = set()
        for ids in batches(self.heirs):
            moves = defaultdict(list)
            lines = OrderLine.objects.filter(product__in=ids)
            columns = "pk", "product", "sku", "product_name", "variant_name", "order__customer"
            for pk, placeholder, sku, name, variant_name, customer in lines.values_list(*columns):
                product, _ = self.heirs[placeholder]
                moves[product, self.catalogue.variant_of(product, sku, full_name(name, variant_name))].append(pk)
                customers.add(customer)
            for (product, variant), moved in moves.items():
                for pks in batches(moved):
                    lines.filter(pk__in=pks).update(product=product, variant=variant, seller=product.seller_id)
            Product.objects.filter(pk__in=[pk for pk in ids if self.heirs[pk][0].pk != pk]).delete()
        summary.note("Placeholders filled in", list(dict.fromkeys(draft.name for _, draft in self.heirs.values())))
        summary.note("Placeholders left, since another with reviews became the product", self.stranded)
        verify_reviews(customer_ids=filter(None, customers), summary=summary)
