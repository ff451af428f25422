import pytest
from django.core.cache import cache

from shop.signals import customer_history_changed
from tests.factories import make_customer


@pytest.fixture(autouse=True)
def _forget_sign_in_attempts():
    cache.clear()


@pytest.fixture
def customer(db, client):
    """A customer, signed in to `client`."""
    customer = make_customer()
    client.force_login(customer)
    return customer


@pytest.fixture
def history_changes():
    """The ids of the customers whose history was announced as changed."""
    heard = []

    def listen(customer_id, **_):
        heard.append(customer_id)

    customer_history_changed.connect(listen)
    yield heard
    customer_history_changed.disconnect(listen)
