import re

from django.contrib.auth.models import Group

from shop.models import User


def sections(client, **kind):
    user = User.objects.create(email="staff@example.com", is_staff=True, **kind)
    user.groups.add(Group.objects.get(name="Moderators"))
    client.force_login(user)
    return re.findall(r"<h2>(.*?)</h2>", client.get("/admin/").text)


def test_every_admin_screen_has_a_place_in_the_owners_menu(client, db):
    assert sections(client, is_superuser=True) == ["Selling", "Reviews", "Setting up", "People and access"]


def test_a_moderators_menu_has_only_reviews(client, db):
    assert sections(client) == ["Reviews"]
