"""Drives the viewer as a user would, and reads back what is on the screen."""

import io
import json
from urllib.parse import parse_qsl, urlsplit

import numpy as np
from PIL import Image

from tests.browser.waiting import drawn

HIGH, LOW, GREY = np.array([255, 0, 0]), np.array([0, 255, 0]), np.array([0x90] * 3)


def red_green(values, contrast=3):
    """The colours that values should have, worked out apart from the product's own tables."""
    shares = np.clip(np.asarray(values) / contrast, -1, 1)[..., None]
    return np.where(np.isnan(shares), GREY, np.where(shares > 0, shares * HIGH, -shares * LOW))


def assert_colours(found, expected):
    np.testing.assert_allclose(found, expected, atol=1.6)  # a palette has 127 steps to the channel's 255


class Viewer:
    def __init__(self, page, url):
        self.page = page
        page.goto(url)
        self.settle()

    def part(self, name):
        return self.page.locator(f'[data-part="{name}"]')

    def settle(self):
        drawn(self.page)
        self.page.locator('[data-settled="true"]').wait_for()

    def setting(self, name):
        """From the address, which must have been brought up to date."""
        address = dict(parse_qsl(urlsplit(self.page.evaluate("location.href")).fragment))
        return json.loads(address.get(name, "null"))

    def point(self, part, x, y):
        box = self.part(part).bounding_box()
        return box["x"] + x * box["width"], box["y"] + y * box["height"]

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=3)
        self.page.mouse.up()

    def pixels(self, part="cells"):
        """As the screen has them, with whatever lies on top."""
        self.settle()
        shot = self.page.screenshot(clip=self.part(part).bounding_box())
        return np.asarray(Image.open(io.BytesIO(shot)).convert("RGB")).astype(int)

    def cells(self, genes, arrays):
        """The colour in the middle of each cell, when this many fill the pane."""
        return middles(self.pixels(), genes, arrays)

    def labels(self, side):
        """For each label in drawn order: its texts, and its middle as a share of the pane."""
        self.settle()
        return self.part(f"{side}-labels").evaluate(
            """(box, [start, size]) => {
              const pane = document.querySelector("[data-part=pane]").getBoundingClientRect();
              return [...box.children].map(label => {
                const own = label.getBoundingClientRect();
                const texts = [...label.children].map(span => span.textContent);
                return [texts, (own[start] + own[size] / 2 - pane[start]) / pane[size]];
              }).sort((a, b) => a[1] - b[1]);
            }""",
            ["y", "height"] if side == "genes" else ["x", "width"],
        )

    def ids(self, side):
        return [texts[0] for texts, _ in self.labels(side)]

    def open_settings(self, side):
        self.page.locator("summary", has_text=side.capitalize()).click()

    def export(self, format, **fields):
        self.page.get_by_role("button", name="Export…").click()
        self.page.get_by_label("Format").select_option(format)
        for name, value in fields.items():
            self.page.locator(f"#export-{name}").fill(str(value))
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name="Export", exact=True).click()
        return download.value


def middles(pixels, genes, arrays):
    rows, columns = (
        ((np.arange(n) + 0.5) * size / n).astype(int)
        for n, size in zip((genes, arrays), pixels.shape[:2], strict=True)
    )
    return pixels[np.ix_(rows, columns)]
