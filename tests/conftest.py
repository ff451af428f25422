import os

import pytest
from hypothesis import HealthCheck, settings

from fraud.deep import has_deep

pytest_plugins = ["tests.workers"]

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def no_spot_checks(monkeypatch):
    """Chance must not decide a test. Those about spot checks set the draw themselves."""
    monkeypatch.setattr("fraud.scoring.outcomes.draw", lambda: 1.0)


def pytest_collection_modifyitems(items):
    """The longest go first, or one core would finish them while the other stood idle."""
    items.sort(key=lambda item: item.module.__name__ not in ("tests.test_demo", "tests.fraud.core.test_campaigns"))


def pytest_runtest_setup(item):
    if item.get_closest_marker("deep") and not has_deep():
        pytest.skip("needs the deep extra; .ci/run installs it")
    if item.get_closest_marker("services") and not (os.getenv("TEST_DATABASE_URL") and os.getenv("TEST_REDIS_URL")):
        pytest.skip("needs PostgreSQL at TEST_DATABASE_URL and Redis at TEST_REDIS_URL; .ci/run starts both")


def forbid_skipping_in_ci(report):
    if os.getenv("CI") == "true" and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"Nothing may skip in CI. {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return forbid_skipping_in_ci((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return forbid_skipping_in_ci((yield))
