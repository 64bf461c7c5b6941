#!/usr/bin/env python
"""Django's commands from a checkout; an installed Concolor has them as `concolor manage`."""

import sys

from concolor.server import manage

if __name__ == "__main__":
    manage(sys.argv[1:])
