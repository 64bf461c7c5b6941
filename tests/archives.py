"""Unpacking as a user does. tarfile's safe way needs Python 3.11.4, and Debian 12 has 3.11.2."""

import subprocess


def untar(packed, folder):
    folder.mkdir(parents=True, exist_ok=True)
    subprocess.run(["tar", "-xf", "-", "-C", folder], input=packed, check=True)
    return folder
