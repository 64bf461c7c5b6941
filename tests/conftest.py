import os
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from analysis.garbage import collect_rarely


def pytest_configure():
    collect_rarely()
    # Idle BLAS and OpenMP threads would spin on the core that another test needs.
    os.environ |= {"OPENBLAS_THREAD_TIMEOUT": "4", "OMP_WAIT_POLICY": "passive"}
    # Test processes run side by side, and their servers would take each other's messages.
    if (process := os.environ.get("PYTEST_XDIST_WORKER")) and "REDIS_URL" in os.environ:
        server = urlsplit(os.environ["REDIS_URL"])
        os.environ["REDIS_URL"] = server._replace(path=f"/{process.removeprefix('gw')}").geturl()


@pytest.fixture(scope="session")
def real_data():
    """The folder of public files. Mark a test that uses it with `real_data`."""
    return Path(os.environ["CONCOLOR_TEST_DATA"])
