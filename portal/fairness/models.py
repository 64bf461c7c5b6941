"""What each user holds, and the limits that an administrator has set for one user."""

from typing import Any

from django.conf import settings
from django.db import models

from portal.fairness import limits

DEFAULTS = {
    "storage_bytes": limits.STORAGE,
    "running_jobs": limits.RUNNING,
    "queued_jobs": limits.QUEUED,
    "requests_per_minute": limits.REQUESTS,
}


class Allowance(models.Model):
    """One user's own limits. A field that is empty leaves the portal's limit, of DEFAULTS, in force.

    To show a limit: `Allowance.of(user).limit("storage_bytes")`. To change them: save a ModelForm on
    `Allowance.of(user)`, with the keys of DEFAULTS as its fields. The request rate can only be raised.
    """

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True)
    storage_bytes = models.PositiveBigIntegerField(null=True, blank=True)
    running_jobs = models.PositiveIntegerField(null=True, blank=True)
    queued_jobs = models.PositiveIntegerField(null=True, blank=True)
    requests_per_minute = models.PositiveIntegerField(null=True, blank=True)

    def __str__(self) -> str:
        return f"The limits of {self.user}"

    @classmethod
    def of(cls, user: Any) -> "Allowance":
        """The user's row, or an unsaved one."""
        return cls.objects.filter(user=user).first() or cls(user=user)

    def limit(self, field: str) -> int:
        return getattr(self, field) or DEFAULTS[field].value


class Holding(models.Model):
    """The size of one thing, so that no request has to walk through folders."""

    id = models.UUIDField(primary_key=True)  # the thing's own
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    size = models.PositiveBigIntegerField()

    def __str__(self) -> str:
        return f"{self.size:,} bytes"
