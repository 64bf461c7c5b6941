"""The settings of the children that these tests start: the tests' own database, and the toy jobs."""

import os

from portal.settings import *  # noqa: F403
from portal.settings import DATABASES, INSTALLED_APPS

DATABASES["default"]["NAME"] = os.environ["TEST_DATABASE"]
INSTALLED_APPS.append("tests.workers")
