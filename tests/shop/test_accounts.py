import re
from smtplib import SMTPServerDisconnected
from unittest.mock import patch

import pytest

from shop.mail import send_due_mail
from shop.models import Mail, User
from tests.factories import PASSWORD, ago, make_customer, make_product

pytestmark = pytest.mark.django_db


def register(client, **changes):
    form = {"email": "New@Example.com", "password1": PASSWORD, "display_name": "Test newcomer", "location": "NZ"}
    return client.post("/accounts/signup/", form | changes, follow=True)


def sign_in(client, email, password=PASSWORD):
    client.post("/accounts/login/", {"login": email, "password": password})
    return "_auth_user_id" in client.session


@pytest.fixture
def delivered(mailoutbox):
    def deliver():
        send_due_mail()
        return mailoutbox[-1]

    return deliver


def link_in(mail):
    return re.search(r"http\S+/accounts/\S+", mail.body)[0]


def test_registering_records_the_profile_and_signs_in_before_any_confirmation(client):
    kitchen = make_product().category
    register(client, interests=[kitchen.pk])
    user = User.objects.get()
    assert (user.email, user.display_name, user.location) == ("new@example.com", "Test newcomer", "NZ")
    assert list(user.interests.all()) == [kitchen]
    assert (user.email_confirmed_at, user.name_changes.count()) == (None, 0)
    assert client.get("/orders/").status_code == 200


@pytest.mark.parametrize(
    "change",
    [
        {"email": "TAKEN@example.com"},
        {"display_name": " "},
        {"display_name": "x" * 61},
        {"password1": "password"},
        {"location": "XX"},
    ],
)
def test_a_bad_registration_names_the_field(client, change):
    make_customer(email="taken@example.com")
    assert set(register(client, **change).context["form"].errors) == set(change)


def test_a_registration_that_loses_a_double_click_is_sent_to_sign_in(transactional_db, client):
    def first_click_lands(*_):
        User.objects.create(email="new@example.com")

    with patch.object(User, "set_password", first_click_lands):
        page = register(client)
    assert "just been created" in page.text
    assert User.objects.count() == 1


def test_a_display_name_stays_text(client):
    page = register(client, display_name="<b>Bold</b>").text
    assert "&lt;b&gt;Bold" in page
    assert "<b>Bold" not in page


def test_the_emailed_link_confirms_the_address(client, delivered, history_changes):
    register(client)
    client.post(link_in(delivered()))
    user = User.objects.get()
    assert user.email_confirmed_at is not None
    assert history_changes == [user.pk]


def test_a_new_address_replaces_the_old_once_it_is_confirmed(client, delivered):
    register(client)
    asked = client.post("/accounts/email/", {"email": "other@example.com", "action_add": ""})
    assert asked.url.startswith("/accounts/reauthenticate/")
    client.post(asked.url, {"password": PASSWORD}, follow=True)
    assert User.objects.get().email == "new@example.com"
    client.post(link_in(delivered()))
    assert User.objects.get().email == "other@example.com"


def test_another_accounts_address_cannot_be_taken(client):
    sign_in(client, make_customer().email)
    page = client.post("/accounts/email/", {"email": make_customer().email.upper(), "action_add": ""})
    assert "Another account uses this address" in page.text


@pytest.mark.parametrize("failure", [ConnectionRefusedError, TimeoutError, SMTPServerDisconnected])
def test_registration_stands_when_mail_is_down_and_the_mail_goes_later(client, delivered, failure):
    with patch("django.core.mail.EmailMessage.send", side_effect=failure):
        register(client)
        send_due_mail()
    Mail.objects.filter(attempts=1, sent_at=None).update(due_at=ago(minutes=1))
    assert "/confirm-email/" in link_in(delivered())
    assert client.get("/orders/").status_code == 200


def test_a_forgotten_password_is_reset_by_email(client, delivered):
    customer = make_customer()
    client.post("/accounts/password/reset/", {"email": customer.email})
    form_url = client.get(link_in(delivered())).url
    client.post(form_url, {"password1": "another-for-tests-2", "password2": "another-for-tests-2"})
    assert not sign_in(client, customer.email)
    assert sign_in(client, customer.email, "another-for-tests-2")


@pytest.mark.parametrize("email", ["known@example.com", "unknown@example.com"])
def test_reset_mail_ignores_the_host_header(client, delivered, settings, email):
    settings.SITE_URL, settings.ALLOWED_HOSTS = "https://shop.example.com", ["*"]
    make_customer(email="known@example.com")
    client.post("/accounts/password/reset/", {"email": email}, headers={"host": "elsewhere.example:81"})
    assert link_in(delivered()).startswith("https://shop.example.com/accounts/")
    assert "elsewhere" not in delivered().subject + delivered().body


def test_five_wrong_passwords_lock_sign_in(client):
    admin = make_customer(is_staff=True)
    for _ in range(5):
        sign_in(client, admin.email, "wrong")
    assert not sign_in(client, admin.email)


def test_the_admin_has_no_sign_in_form_of_its_own(client):
    admin = make_customer(is_staff=True, is_superuser=True)
    form = {"username": admin.email, "password": PASSWORD}
    assert client.post("/admin/login/", form).url.startswith("/accounts/login/")
    assert "_auth_user_id" not in client.session

    colleague = make_customer(is_staff=True)
    client.force_login(colleague)
    client.post("/admin/login/", form)
    assert client.session["_auth_user_id"] == str(colleague.pk)


def test_only_a_change_of_name_is_added_to_the_history(customer, client, history_changes):
    old_name = customer.display_name
    for location in ("FR", "DE"):
        client.post("/accounts/profile/", {"display_name": "Test renamed", "location": location})
    customer.refresh_from_db()
    assert (customer.display_name, customer.location) == ("Test renamed", "DE")
    assert list(customer.name_changes.values_list("old_name", "new_name")) == [(old_name, "Test renamed")]
    assert history_changes == [customer.pk]


def test_the_profile_opens_with_the_current_answers(customer, client):
    kitchen = make_product().category
    customer.interests.add(kitchen)
    page = client.get("/accounts/profile/").text
    assert '<option value="GB" selected>' in page
    assert re.search(rf'name="interests" value="{kitchen.pk}"[^>]* checked', page)


@pytest.mark.parametrize(
    "page",
    ["email", "logout", "password/change", "password/reset", "reauthenticate", "confirm-email/bad-key", "inactive"],
)
def test_account_pages_are_inside_the_shop(customer, client, page):
    assert 'class="masthead"' in client.get(f"/accounts/{page}/", follow=True).text
