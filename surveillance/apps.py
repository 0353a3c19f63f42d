from django.apps import AppConfig
from django.db.models.signals import post_migrate


class SurveillanceConfig(AppConfig):
    name = "surveillance"

    def ready(self) -> None:
        from surveillance.actions.groups import grant_analyst_rights

        post_migrate.connect(grant_analyst_rights, sender=self)
