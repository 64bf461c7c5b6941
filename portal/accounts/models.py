"""Users, and the secrets that stand for them. A secret is shown once; only its hash is kept."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth.models import AbstractUser
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone

from analysis.errors import InputError
from portal.owned import Owned

INVITATION_LIFE = timedelta(days=7)


class User(AbstractUser):
    pass


def add_user(name: str, password: str, admin: bool = False) -> User:
    """Makes an account by the same rules as signing up does."""
    user = User(username=name, is_staff=admin, is_superuser=admin)
    if User.objects.filter(username__iexact=name).exists():
        raise InputError(f"There is already an account named {name}.")
    try:
        user.clean_fields(exclude=["password"])
        validate_password(password, user)
    except ValidationError as error:
        raise InputError(" ".join(error.messages)) from None
    user.set_password(password)
    user.save()
    return user


class Secret(Owned):
    digest = models.CharField(max_length=64, unique=True)

    class Meta(Owned.Meta):
        abstract = True

    @classmethod
    def issue(cls, owner: User, name: str) -> str:
        secret = secrets.token_hex(24)
        cls._default_manager.create(owner=owner, name=name, digest=_digest(secret))
        return secret

    @classmethod
    def matching(cls, secret: str) -> "models.QuerySet[Secret]":
        return cls._default_manager.filter(digest=_digest(secret), owner__is_active=True)


class Token(Secret):
    """Lets a script act as its owner."""


class Invitation(Secret):
    """Lets one person sign up."""

    @classmethod
    def matching(cls, secret: str) -> "models.QuerySet[Secret]":
        return super().matching(secret).filter(created__gt=timezone.now() - INVITATION_LIFE)

    @property
    def expired(self) -> bool:
        return self.created <= timezone.now() - INVITATION_LIFE


def _digest(secret: str) -> str:
    # A fast hash is enough: the secrets are random, and too long to guess.
    return hashlib.sha256(secret.encode()).hexdigest()
