import pytest

from analysis.formats import read_files
from analysis.formats.options import ReadOptions


@pytest.fixture
def saved(tmp_path):
    """Saves text or bytes as a file."""

    def save(content, name="data.txt"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def reading(saved):
    return lambda content, **options: read_files(saved(content), ReadOptions.parse(options))
