"""Chromium against a live shop with the test payment on. Every test in this folder is marked `browser`."""

import os
import shutil
from pathlib import Path
from unittest.mock import patch

import pytest
from django.core.cache import cache
from django.db import connections
from playwright.sync_api import sync_playwright

BROWSERS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]  # the quickest first


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.browser)


@pytest.fixture(scope="package")
def chromium(django_db_setup):
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        pytest.skip("Chromium is not on PATH")
    # Playwright runs an event loop in this thread, which Django takes for asynchronous code.
    with patch.dict(os.environ, DJANGO_ALLOW_ASYNC_UNSAFE="true"), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        connections.close_all()  # those opened under that loop, which Django cannot reach once it stops
        browser.close()


@pytest.fixture
def browser(chromium, transactional_db):
    yield chromium
    for context in chromium.contexts:
        context.close()


@pytest.fixture
def new_page(live_server, browser, settings):
    """Opens the shop on a new device, with its own cookies. Takes the options of Playwright's `new_context`."""
    settings.TEST_PAYMENTS, settings.SITE_URL = True, live_server.url
    cache.clear()  # allauth counts attempts there

    def open_page(**options):
        page = browser.new_context(base_url=live_server.url, **options).new_page()
        page.set_default_timeout(15_000)
        return page

    return open_page


@pytest.fixture
def page(new_page):
    return new_page()
