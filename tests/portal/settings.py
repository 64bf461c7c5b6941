"""The portal's settings, on a data folder that lasts as long as the test run."""

import atexit
import os
import shutil
import tempfile

os.environ["CONCOLOR_DATA_DIR"] = tempfile.mkdtemp(prefix="concolor-tests-")
atexit.register(shutil.rmtree, os.environ["CONCOLOR_DATA_DIR"], ignore_errors=True)

from portal.settings import *  # noqa: E402, F403
from portal.settings import DATA_DIR, DATABASES, ON_SQLITE  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
REDIS_URL = ""  # only the servers that tests start use Redis
DATABASES["default"]["CONN_MAX_AGE"] = 0
if ON_SQLITE:
    # A file, since threads and child processes share it.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
