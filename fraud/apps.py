from django.apps import AppConfig
from django.db.models.signals import post_migrate


class FraudConfig(AppConfig):
    name = "fraud"
    verbose_name = "Review moderation"

    def ready(self) -> None:
        from fraud import receivers

        post_migrate.connect(receivers.create_moderators_group, sender=self)
