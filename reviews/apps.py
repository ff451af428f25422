from importlib import import_module

from django.apps import AppConfig


class ReviewsConfig(AppConfig):
    name = "reviews"

    def ready(self) -> None:
        for module in ("reviews.demo", "reviews.invitations", "reviews.privacy"):
            import_module(module)  # connects its receivers
