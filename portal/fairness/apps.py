"""Checks the limits at the start, and keeps the count of storage in step with the rows."""

from django.apps import AppConfig
from django.db.models.signals import post_delete, post_save

from portal.fairness.limits import LIMITS


class FairnessConfig(AppConfig):
    name = "portal.fairness"

    def ready(self) -> None:
        from portal.fairness import storage

        for limit in LIMITS:
            limit.value  # noqa: B018 (a mistyped one is refused now, and not in some user's request)
        for model in storage.counted_models():
            post_save.connect(storage.count, model)
            post_delete.connect(storage.forget, model)
