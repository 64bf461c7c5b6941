"""Signing up and in, and the page with a user's tokens and invitations."""

from typing import Any
from uuid import UUID

from allauth.account import views as allauth
from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse, reverse_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from portal.accounts.models import Invitation, Token
from portal.owned import editable_or_404, tidy_name


class Signup(allauth.SignupView):
    def form_valid(self, form: Any) -> HttpResponse:
        with transaction.atomic():
            # Of two people who follow one link at once, only one deletes it.
            used, _ = Invitation.matching(self.request.GET.get("invitation", "")).delete()
            return super().form_valid(form) if used or settings.SIGNUP == "open" else self.closed()


class Login(allauth.LoginView):
    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(**context, signup_open=settings.SIGNUP == "open")


class PasswordChange(allauth.PasswordChangeView):
    success_url = reverse_lazy("account")

    def form_valid(self, form: Any) -> HttpResponse:
        messages.success(self.request, "Your password is changed, and your other browsers are signed out.")
        return super().form_valid(form)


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
@never_cache
def invite(request: Any) -> HttpResponse:
    if not request.user.is_staff:
        raise Http404
    secret = Invitation.issue(request.user, tidy_name(request.POST.get("name", "")) or "Unnamed")
    path = reverse("account_signup", query={"invitation": secret})
    return _account_page(request, new_invitation=request.build_absolute_uri(settings.PUBLIC_URL + path))


@require_POST
def revoke_invitation(request: HttpRequest, id: UUID) -> HttpResponse:
    editable_or_404(request, Invitation, id).delete()
    return redirect("account")


def _account_page(request: HttpRequest, **shown_once: str) -> HttpResponse:
    tokens = Token.objects.visible_to(request.user)
    invitations = Invitation.objects.visible_to(request.user)
    return render(request, "account/page.html", {"tokens": tokens, "invitations": invitations, **shown_once})
