"""Chromium, and a portal for it to visit."""

import os
import shutil
import threading
from contextlib import closing
from http.client import HTTPConnection

import pytest
from django.core.handlers.wsgi import WSGIHandler
from django.templatetags.static import static
from playwright.sync_api import expect, sync_playwright

from tests.portal.fixtures import *  # noqa: F403
from tests.portal.fixtures import client_of
from tests.server import chromium_path, wait_for

# Seconds. One click may run a whole job, on a host that is busy. Only a failing test waits this long.
PATIENCE = 120
expect.set_options(timeout=1000 * PATIENCE)


@pytest.fixture(scope="session")
def live_server(live_server):
    """The portal serves its own static files, as it does for users, so that a tab fetches each only once."""
    live_server.thread.httpd.set_app(WSGIHandler())
    return live_server


def finish_requests(live_server):
    """A closed tab's last requests must end before their database is emptied."""
    # Connections are taken in turn, so once this one is answered, each earlier one has its thread.
    with closing(HTTPConnection(live_server.thread.host, live_server.thread.port)) as connection:
        connection.request("GET", static("portal/mark.svg"))
        connection.getresponse().read()
    for thread in threading.enumerate():
        if thread.name.endswith("(process_request_thread)"):
            wait_for(lambda thread=thread: not thread.is_alive(), PATIENCE)


@pytest.fixture(scope="session")
def browser():
    # Playwright keeps an event loop running in this thread, which Django would take for async code.
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
    with sync_playwright() as playwright:
        # The shell has the same engine, but builds no window and toolbar for every test.
        path = shutil.which("chromium-headless-shell") or chromium_path()
        # With no graphics card, drawing through an emulated one is the slower way.
        chromium = playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser, request):
    """A fresh tab. A script error or a breach of the Content-Security-Policy fails the test."""
    server = None
    if "live_server" in request.fixturenames:
        request.getfixturevalue("transactional_db")  # so that it is emptied only after the tab has closed
        server = request.getfixturevalue("live_server")
    context = browser.new_context(viewport={"width": 1280, "height": 800})
    context.set_default_timeout(1000 * PATIENCE)
    tab = context.new_page()
    errors = []

    def note(message):
        # Chromium logs every refused request, and some tests are about refusals.
        if message.type == "error" and "status of 4" not in message.text:
            errors.append(message.text)

    tab.on("console", note)
    tab.on("pageerror", lambda error: errors.append(str(error)))
    yield tab
    context.close()
    if server:
        finish_requests(server)
    assert not errors


@pytest.fixture
def owner_page(live_server, owner, page, settings):
    """A tab in which the owner is signed in: `owner_page.goto(live_server.url + path)`."""
    session = client_of(owner).cookies[settings.SESSION_COOKIE_NAME]
    page.context.add_cookies([{"name": session.key, "value": session.value, "url": live_server.url}])
    return page
