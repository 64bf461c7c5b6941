"""Signing up and in, and the page with a user's tokens and invitations."""

from typing import Any
from uuid import UUID

from allauth.account import views as allauth
from django.conf import settings
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from portal.accounts.links import followed
from portal.accounts.models import Invitation, Token
from portal.fairness import storage
from portal.fairness.largest import largest
from portal.fairness.models import Allowance
from portal.operations.actions import invitation_link, staff_only
from portal.owned import editable_or_404, tidy_name


class Signup(allauth.SignupView):
    def form_valid(self, form: Any) -> HttpResponse:
        with transaction.atomic():
            # Of two people who follow one link at once, only one deletes it.
            used, _ = followed(self.request, Invitation).delete()
            return super().form_valid(form) if used or settings.SIGNUP == "open" else self.closed()


class Login(allauth.LoginView):
    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(**context, signup_open=settings.SIGNUP == "open")


@require_safe
def account(request: HttpRequest) -> HttpResponse:
    return _account_page(request)


@require_POST
@never_cache
def add_token(request: Any) -> HttpResponse:
    name = tidy_name(request.POST.get("name", "")) or "Unnamed"
    return _account_page(request, new_token=Token.issue(request.user, name))


@require_POST
def revoke_token(request: HttpRequest, id: UUID) -> HttpResponse:
    editable_or_404(request, Token, id).delete()
    return redirect("account")


@require_POST
@staff_only
@never_cache
def invite(request: HttpRequest) -> HttpResponse:
    return _account_page(request, new_invitation=invitation_link(request, request.POST.get("name", "")))


@require_POST
def revoke_invitation(request: HttpRequest, id: UUID) -> HttpResponse:
    editable_or_404(request, Invitation, id).delete()
    return redirect("account")


def _account_page(request: HttpRequest, **shown_once: str) -> HttpResponse:
    used, limit = storage.used(request.user), Allowance.of(request.user).limit("storage_bytes")
    context = {
        "tokens": Token.objects.visible_to(request.user),
        "invitations": Invitation.objects.visible_to(request.user),
        "storage": {"used": used, "limit": limit, "largest": largest(request.user)},
        "sends_mail": settings.SENDS_MAIL,
    }
    return render(request, "account/page.html", context | shown_once)
