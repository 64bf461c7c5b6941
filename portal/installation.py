"""Where this installation keeps its data and finds its pages. Needs nothing of Django."""

import hashlib
import ipaddress
import os
import secrets
import sys
import tempfile
from contextlib import suppress
from pathlib import Path


def data_folder() -> Path:
    """Made on first use, readable only by the user."""
    if chosen := os.environ.get("CONCOLOR_DATA_DIR"):
        folder = Path(chosen).expanduser().resolve()
    elif sys.platform == "darwin":
        folder = Path.home() / "Library/Application Support/concolor"
    else:
        folder = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "concolor"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for name in ("queue", "tmp"):
        (folder / name).mkdir(mode=0o700, exist_ok=True)
    return folder


def secret_key(folder: Path) -> str:
    path = folder / "secret-key"
    if not path.exists():
        # Linked into place, so that processes which start together all end up with the same whole key.
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            print(secrets.token_urlsafe(50), file=draft, flush=True)
            os.link(draft.name, path)
    return path.read_text().strip()


def assets_folder() -> Path:
    """Holds templates/ and static/: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).resolve().parent
    return package / "assets" if (package / "assets").is_dir() else package.parent


def fingerprint(folder: Path) -> str:
    """Changes whenever a file below `folder` does."""
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("*")):
        if path.is_file():
            digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:10]


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def url_host(host: str) -> str:
    """A host as it is written in an address."""
    return f"[{host}]" if ":" in host else host
