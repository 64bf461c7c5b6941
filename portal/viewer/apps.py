"""Collects every app's additions to the viewer."""

from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules


class ViewerConfig(AppConfig):
    name = "portal.viewer"

    def ready(self) -> None:
        autodiscover_modules("viewer")
