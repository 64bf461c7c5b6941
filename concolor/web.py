"""The web server, on a socket that `concolor serve` has opened: waitress with SQLite, else gunicorn."""

import gc
import json
import os
import signal
import socket
import sys
import threading
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.template.loader import get_template
from django.urls import reverse

from analysis.garbage import collect_rarely, keep_collecting
from portal.refusals import too_large_message
from workers.lifeline import when_orphaned

THREADS = 8  # a process; more would only queue for its interpreter, and each holds a database connection


def application() -> Any:
    """Loaded ahead, so that no user's first request waits for imports."""
    handler = get_wsgi_application()
    from portal.jobs.queue import celery_app

    reverse("home")
    celery_app().amqp  # noqa: B018
    # A tile lets go of the interpreter a dozen times, and would wait 5 ms each time for a page to yield it.
    sys.setswitchinterval(0.001)
    threading.Thread(target=_in_background, daemon=True).start()
    return handler


def _in_background() -> None:
    _warm_up()
    gc.freeze()  # walking numba's objects would stop every request for a third of a second
    keep_collecting()


def _warm_up() -> None:
    """Loads the pages and the kernels that they call. Serving need not wait while those compile."""
    from analysis.annotation.warmup import warm_up_naming
    from analysis.correlation import search
    from analysis.selection import preview
    from portal.viewer import heatmaps

    templates = settings.ASSETS_DIR / "templates"
    for path in templates.rglob("*.html"):
        get_template(str(path.relative_to(templates)))
    heatmaps.warm_up()
    preview.warm_up()
    search.warm_up()
    warm_up_naming()


def run_waitress(descriptor: int) -> None:
    from waitress import create_server
    from waitress.utilities import RequestEntityTooLarge

    from concolor.spool import refuse_when_the_disk_is_full

    refuse_when_the_disk_is_full()
    # waitress takes in a whole body before Django sees it, so it has to refuse for itself, in our words.
    refusal = json.dumps({"detail": too_large_message()}).encode()
    answer = ("413 Content Too Large", [("Content-Type", "application/json")], refusal)
    RequestEntityTooLarge.to_response = lambda *args: answer
    server = create_server(
        application(),
        sockets=[socket.socket(fileno=descriptor)],
        threads=THREADS,
        max_request_body_size=settings.MAX_REQUEST_BYTES,
        max_request_header_size=65_536,
        recv_bytes=1 << 20,
        connection_limit=500,
        asyncore_use_poll=True,
        clear_untrusted_proxy_headers=False,  # the settings decide which to believe
    )
    signal.signal(signal.SIGTERM, lambda *args: sys.exit())
    server.run()


def run_gunicorn(descriptor: int) -> None:
    from gunicorn.app.base import BaseApplication

    options = {
        "bind": f"fd://{descriptor}",
        "workers": max(2, min(os.cpu_count() or 1, 4)),
        "worker_class": "gthread",  # whose timeout does not cut off a slow upload
        "threads": THREADS,
        "keepalive": 30,  # so that a user who pauses over a heatmap keeps the connection
        # gunicorn's own heartbeat must not wait for shared storage, where TMPDIR is.
        "worker_tmp_dir": "/dev/shm" if os.access("/dev/shm", os.W_OK) else None,
        "graceful_timeout": 3,
        "limit_request_line": 0,  # a view's address can be long
        "control_socket_disable": True,
        "loglevel": "warning",
    }

    class Server(BaseApplication):
        def load_config(self) -> None:
            for name, value in options.items():
                self.cfg.set(name, value)

        def load(self) -> Any:
            return application()

    Server().run()


if __name__ == "__main__":
    collect_rarely()
    when_orphaned(lambda: os.kill(os.getpid(), signal.SIGTERM))
    (run_waitress if settings.ON_SQLITE else run_gunicorn)(int(sys.argv[1]))
