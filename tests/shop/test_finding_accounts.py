import pytest
from django.urls import reverse

from tests.factories import make_customer


@pytest.mark.parametrize(
    ("words", "found"),
    [(" Ann@Example.com ", {"ann@example.com"}), ("ann@example", {"ann@example.com", "joann@example.com"})],
)
def test_a_whole_email_finds_one_account_and_part_of_one_finds_all_that_have_it(db, client, words, found):
    make_customer(email="ann@example.com")
    make_customer(email="joann@example.com")
    client.force_login(make_customer(is_staff=True, is_superuser=True))
    page = client.get(reverse("admin:shop_user_changelist"), {"q": words})
    assert {user.email for user in page.context["cl"].result_list} == found
