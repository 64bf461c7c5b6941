"""Collects every app's kinds of job, and removes a job's files with its row."""

from django.apps import AppConfig
from django.db.models.signals import post_delete
from django.utils.module_loading import autodiscover_modules

from portal.folders import remove_home


class JobsConfig(AppConfig):
    name = "portal.jobs"

    def ready(self) -> None:
        autodiscover_modules("work")
        post_delete.connect(remove_home, self.get_model("Job"))
