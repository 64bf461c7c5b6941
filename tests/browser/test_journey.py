"""From sign-up to download, against a real `concolor serve` and its worker."""

import zipfile

import pytest
from playwright.sync_api import expect

from tests.portal.fixtures import table
from tests.server import PASSWORD, STACKS, environment, serving


@pytest.mark.parametrize("stack", STACKS)
def test_a_new_user_gets_from_a_file_to_a_heatmap_and_its_files(page, tmp_path, stack):
    page.set_default_timeout(180_000)  # a first start compiles the kernels
    with environment(tmp_path / "data", stack) as variables, serving(variables) as portal:
        page.goto(portal.url)
        page.get_by_role("link", name="Sign up").click()
        page.get_by_label("Username").fill("ada")
        page.get_by_label("Password", exact=True).fill(PASSWORD)
        page.get_by_label("Password (again)").fill(PASSWORD)
        page.get_by_role("button", name="Sign up").click()

        page.wait_for_url(portal.url + "/")
        file = {"name": "yeast.txt", "mimeType": "text/plain", "buffer": table(200, 12)}
        page.get_by_label("Choose files").set_input_files(file)
        page.get_by_role("link", name="Analyse").click()
        page.get_by_role("button", name="Run").click()
        page.locator("[data-settled=true]").wait_for()
        page.wait_for_function("() => performance.getEntriesByName('heatmap-painted').length")
        expect(page.get_by_role("heading", level=1)).to_have_text("yeast")

        page.locator(".result-bar").get_by_text("Download").click()
        with page.expect_download() as download:
            page.get_by_role("link", name="All files").click()
        with zipfile.ZipFile(download.value.path()) as archive:
            assert len(archive.read("yeast.gtr").splitlines()) == 199
            assert archive.read("heatmap.png").startswith(b"\x89PNG")
        page.goto("about:blank")  # before the server goes
