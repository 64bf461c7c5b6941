"""Waits that Playwright does not make by itself."""

from contextlib import contextmanager

from tests.server import wait_for


def drawn(page):
    """Two frames: a plot learns of its new size in the first, and is drawn again in the second."""
    page.evaluate("() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


def loaded(locator):
    """The locator, once its page's scripts have run. A click that leads to a page does not wait for them."""
    locator.wait_for(state="attached")
    locator.page.wait_for_load_state()
    return locator


class Held:
    """Keeps requests from the server, so that a test can see a page while it waits."""

    def __init__(self, page, pattern):
        self.page, self.routes = page, []
        page.route(pattern, lambda route: self.routes.append(route))

    def wait(self):
        # Playwright calls handlers only while it is itself being called.
        wait_for(lambda: self.page.evaluate("true") and self.routes)

    def release(self):
        """Lets the next request through."""
        self.wait()
        self.routes.pop(0).continue_()


@contextmanager
def timers_stopped(page):
    """A message that goes after a while stays, however late the test looks."""
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 3600)  # it cannot stop at a time gone by
    yield
    page.clock.resume()
