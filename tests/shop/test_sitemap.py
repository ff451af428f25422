from urllib.robotparser import RobotFileParser
from xml.etree import ElementTree

import pytest

from tests.factories import make_product

pytestmark = pytest.mark.django_db


def locations(client, url):
    root = ElementTree.fromstring(client.get(url).content)
    return [loc.text for loc in root.iter("{http://www.sitemaps.org/schemas/sitemap/0.9}loc")]


def test_the_sitemap_names_each_listed_product_once_across_its_pages(client, settings):
    for pk in (1, 4999, 5000, 70_000):
        make_product(pk=pk, slug=f"p{pk}")
    make_product(pk=20_000, is_listed=False)
    pages = [locations(client, url) for url in locations(client, "/sitemap.xml")]
    assert [[url.removeprefix(settings.SITE_URL) for url in page] for page in pages] == [
        ["/", "/products/", "/categories/kitchen/", "/sellers/test-seller/"],
        ["/products/p1/", "/products/p4999/"],
        ["/products/p5000/"],
        ["/products/p70000/"],
    ]


@pytest.mark.parametrize("page", [0, 2, 10**30])
def test_a_page_with_no_products_is_not_found(client, page):
    make_product(pk=1)
    assert client.get(f"/sitemap-products-{page}.xml").status_code == 404


def test_crawlers_are_sent_to_products_and_away_from_the_cart(client, settings):
    robots = RobotFileParser()
    robots.parse(client.get("/robots.txt").text.splitlines())
    assert [robots.can_fetch("*", path) for path in ("/products/kettle/", "/cart/")] == [True, False]
    assert robots.site_maps() == [f"{settings.SITE_URL}/sitemap.xml"]
