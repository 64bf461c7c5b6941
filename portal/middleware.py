"""What holds for every request and response."""

import logging
import sys
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.core.signals import got_request_exception
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from analysis.errors import InputError
from portal.refusals import TooMany, refuse, refuse_for_outage, status_of, too_large_message, wrong_method

Handler = Callable[[HttpRequest], HttpResponse]

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; font-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)

logger = logging.getLogger(__name__)


def protect_responses(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        response.headers.setdefault("Cache-Control", "private, no-cache")
        return response

    return middleware


class Refusals(MiddlewareMixin):
    """Turns away an oversized request before its body is read, and words InputErrors and outages."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        length = request.META.get("CONTENT_LENGTH", "")
        if length.isdecimal() and int(length) > settings.MAX_REQUEST_BYTES:
            return refuse(request, 413, "Too large", too_large_message())
        if not length and "Transfer-Encoding" in request.headers:  # Django would take the body for empty
            return refuse(request, 411, "That did not work", "Send the body with a Content-Length.")
        return None

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, InputError):
            return refuse(request, status_of(exception), "That did not work", str(exception))
        if refusal := refuse_for_outage(request, exception):
            logger.error("%s %s", type(exception).__name__, exception)
        return refusal

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if response.status_code == 405 and request.method == "GET" and not response.content:
            return wrong_method(request, response["Allow"])
        if response.status_code == TooMany.status:
            response.headers.setdefault("Retry-After", "10")
        return refuse_for_outage(request, getattr(request, "failure", None)) or response


@receiver(got_request_exception)
def note_failure(request: Any, **signal: Any) -> None:
    """Django hands `process_exception` only a view's errors, and it is middleware that reads the session."""
    if request:
        request.failure = sys.exception()
