import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse
from playwright.sync_api import expect

from fraud.slow_tasks.sellers import check_photos
from shop.models import Product
from tests.factories import make_moderator
from tests.fraud.test_sellers import disguised, drawing, offer
from tests.journeys.steps import sign_in


@pytest.mark.deep
def test_a_moderator_compares_a_reused_photo_then_suspends_and_reinstates_its_seller(page):
    offer("Maker", drawing(1))
    offer("Stranger", drawing(2))
    offer("Copier", disguised(drawing(1)))
    check_photos()
    sign_in(page, email=make_moderator().email)
    page.goto(reverse("admin:fraud_case_changelist"))
    page.get_by_role("link", name="Sellers", exact=True).click()
    expect(page.locator(".sellers li")).to_have_text(["Copier 1 reused photo"], use_inner_text=True)
    page.get_by_role("link", name="Copier").click()

    first, later = (page.locator(".pairs figure").nth(side) for side in (0, 1))
    expect(first).to_contain_text("First: Maker")
    expect(later).to_contain_text("Later: Copier")
    expect(first.get_by_role("img")).to_have_js_property("naturalWidth", 300)
    expect(later.get_by_role("img")).to_have_js_property("naturalWidth", 270)
    assert first.bounding_box()["y"] == later.bounding_box()["y"]
    faults = Axe().run(page).response["violations"]
    assert [fault["id"] for fault in faults if fault["impact"] in ("serious", "critical")] == []

    page.get_by_role("button", name="Suspend").click()
    expect(page.get_by_text("No sellers are waiting")).to_be_visible()
    assert not Product.objects.get(seller__name="Copier").is_listed
    page.get_by_role("link", name="Suspended").click()
    page.get_by_role("link", name="Copier").click()
    page.get_by_role("button", name="Reinstate").click()
    expect(page.get_by_text("Reinstated Copier.")).to_be_visible()
    assert Product.objects.get(seller__name="Copier").is_listed
