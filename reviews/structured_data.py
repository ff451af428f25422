"""schema.org data for a product page, made from the very objects that the page shows."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import urljoin

from django.conf import settings
from django.template.defaultfilters import floatformat
from django.utils.timezone import localdate

from reviews.reading import rating_of
from shop.descriptions import description_text
from shop.models import Picture, Product, Variant
from shop.pictures import media_url

SCALE = {"bestRating": 5, "worstRating": 1}


def describe_product(
    product: Product, *, variants: Sequence[Variant], pictures: Sequence[Picture], reviews: Sequence[Any]
) -> dict[str, Any]:
    """`reviews` come from `reading.SHOWN`."""
    rating, url = rating_of(product), urljoin(settings.SITE_URL, product.get_absolute_url())
    average = {"@type": "AggregateRating", "ratingValue": floatformat(rating.average or 0, 1), **SCALE}
    return _filled(
        {
            "@context": "https://schema.org",
            "@type": "Product",
            "name": product.name,
            "description": description_text(product.description),
            "url": url,
            "image": [urljoin(url, media_url(picture.image.name)) for picture in pictures],
            "offers": [_offer(variant, product, url) for variant in variants],
            "aggregateRating": rating.count and average | {"ratingCount": rating.count},
            "review": [_review(review) for review in reviews],
        }
    )


def _offer(variant: Variant, product: Product, url: str) -> dict[str, Any]:
    return _filled(
        {
            "@type": "Offer",
            "name": variant.name,
            "url": url,
            "price": str(variant.price),
            "priceCurrency": settings.CURRENCY,
            "availability": f"https://schema.org/{'InStock' if variant.stock else 'OutOfStock'}",
            "seller": {"@type": "Organization", "name": product.seller.name},
        }
    )


def _review(review: Any) -> dict[str, Any]:
    return _filled(
        {
            "@type": "Review",
            "author": {"@type": "Person", "name": review.author_name},
            "datePublished": localdate(review.created_at).isoformat(),
            "name": review.title,
            "reviewBody": review.text,
            "reviewRating": review.stars and {"@type": "Rating", "ratingValue": review.stars, **SCALE},
        }
    )


def _filled(properties: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in properties.items() if value}
