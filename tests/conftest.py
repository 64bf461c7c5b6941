import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def real_data():
    """The folder of public files. Mark a test that uses it with `real_data`."""
    return Path(os.environ["CONCOLOR_TEST_DATA"])
