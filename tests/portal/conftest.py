from tests.portal.fixtures import *  # noqa: F403
