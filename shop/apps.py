from allauth.account.signals import email_confirmed
from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in
from django.db.models.signals import post_migrate, pre_migrate

from shop import substrings, triggers


class ShopConfig(AppConfig):
    name = "shop"

    def ready(self) -> None:
        from shop import receivers  # imports models, so it has to wait for the app registry

        email_confirmed.connect(receivers.note_confirmed_email)
        user_logged_in.connect(receivers.keep_visitors_cart)
        pre_migrate.connect(triggers.suspend, sender=self)
        post_migrate.connect(triggers.install, sender=self)
        post_migrate.connect(substrings.install, sender=self)
