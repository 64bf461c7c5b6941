import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
FIND_ASSETS = """
import django; django.setup()
from django.contrib.staticfiles import finders
from django.template.loader import get_template
print(get_template("home.html").origin.name, finders.find("viewer/main.js"), sep="\\n")
"""


def test_the_wheel_holds_every_source_file_and_finds_its_own_pages(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    site = tmp_path / "site"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)

    homes = dict.fromkeys(("analysis", "concolor", "portal", "workers"), site)
    for folder, home in (homes | dict.fromkeys(("templates", "static"), site / "portal/assets")).items():
        sources = [path for path in (ROOT / folder).rglob("*.*") if "__pycache__" not in path.parts]
        assert [path for path in sources if not (home / path.relative_to(ROOT)).exists()] == []

    environment = {
        "PYTHONPATH": str(site),
        "DJANGO_SETTINGS_MODULE": "portal.settings",
        "CONCOLOR_DATA_DIR": str(tmp_path / "data"),
    }
    found = subprocess.run(
        [sys.executable, "-P", "-c", FIND_ASSETS], env=environment, capture_output=True, text=True, check=True
    )
    assert [Path(line).is_relative_to(site) for line in found.stdout.splitlines()] == [True, True]
