"""What the viewer remembers for a user."""

from django.conf import settings
from django.db import models


class Preference(models.Model):
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+")
    palette = models.CharField(max_length=40)

    def __str__(self) -> str:
        return self.palette
