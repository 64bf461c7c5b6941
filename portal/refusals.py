"""Says no: as a page to a person, and as JSON to a script."""

import errno
import re
from contextlib import suppress

from django.conf import settings
from django.db import DatabaseError, InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from analysis.errors import InputError
from analysis.limits import in_words

DATABASE_DOWN = (OperationalError, InterfaceError)
_NO_SPACE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# SQLite and PostgreSQL tell of a full disk in words; NumPy and polars leave out the error's number.
_NO_SPACE_WORDS = re.compile(r"disk is full|No space left|quota exceeded|\d+ requested and \d+ written")


class TooLarge(InputError):
    status = 413


class TooMany(InputError):
    status = 429


class DiskFull(InputError):
    status = 507

    def __init__(self) -> None:
        super().__init__(
            "The server's disk is full, so nothing of this was kept. Try again once there is room: "
            "emptying the trash makes some, and an administrator can make more."
        )


def status_of(error: InputError) -> int:
    return getattr(error, "status", 422)


def is_disk_full(error: BaseException) -> bool:
    return getattr(error, "errno", None) in _NO_SPACE or bool(_NO_SPACE_WORDS.search(str(error)))


def from_script(request: HttpRequest) -> bool:
    """Browsers send Sec-Fetch-Mode only to https and localhost, so our own scripts name themselves too."""
    if "X-Requested-With" in request.headers:
        return True
    if mode := request.headers.get("Sec-Fetch-Mode"):
        return mode != "navigate"
    return request.path.startswith("/api/") and "text/html" not in request.headers.get("Accept", "")


def refuse(request: HttpRequest, status: int, title: str, detail: str, retry_after: int = 0) -> HttpResponse:
    headers = {"Retry-After": str(retry_after)} if retry_after else {}
    if from_script(request):
        return JsonResponse({"detail": detail}, status=status, headers=headers)
    # Naming the user at the top of the page would need the database.
    page = render_to_string(
        "refusal.html", {"title": title, "detail": detail}, request if status < 500 else None
    )
    return HttpResponse(page, status=status, headers=headers)


def refuse_for_outage(request: HttpRequest, error: BaseException | None) -> HttpResponse | None:
    """None if the error is a bug, and not the disk's or the database's."""
    if isinstance(error, OSError | DatabaseError) and is_disk_full(error):
        for handler in request.upload_handlers:  # else the part that came in would keep the disk full
            with suppress(OSError):
                handler.upload_interrupted()
        return refuse(request, DiskFull.status, "The disk is full", str(DiskFull()))
    if isinstance(error, DATABASE_DOWN):
        detail = "The database is not answering. Your data is safe; try again shortly."
        return refuse(request, 503, "Back in a moment", detail, retry_after=5)
    return None


def too_large_message() -> str:
    size = in_words(settings.LIMITS.upload_bytes)
    return f"An upload can be at most {size}. Compress it with gzip, or ask for the limit to be raised."


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    detail = {
        "DisallowedHost": "This portal does not answer to that host name. "
        "Its administrator can add the name to CONCOLOR_ALLOWED_HOSTS.",
        "TooManyFilesSent": f"An upload can have at most {settings.DATA_UPLOAD_MAX_NUMBER_FILES:,} files.",
        "RequestDataTooBig": f"A request can have at most {settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 10**6} MB "
        "of text. Upload it as a file instead.",
    }.get(type(exception).__name__, "The request was malformed.")
    return refuse(request, 400, "That did not work", detail)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    detail = "There is nothing here. It may be in the trash, or not shared with you."
    return refuse(request, 404, "Not found", detail)


def wrong_method(request: HttpRequest, allowed: str) -> HttpResponse:
    """A refused form leaves its own address in the address bar, and people come back to that."""
    detail = "This address is only for a button to use. Go back to its page, reload that and press it again."
    refusal = refuse(request, 405, "Nothing was done", detail)
    refusal["Allow"] = allowed
    return refusal


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return refuse(request, 403, "That page had gone stale", "Go back, reload the page and try again.")
