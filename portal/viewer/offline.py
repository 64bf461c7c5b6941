"""The viewer as one HTML file: the same modules and markup, with the numbers inside and no server."""

import base64
import gzip
import hashlib
import json
from typing import Any

from django.conf import settings
from django.template.loader import render_to_string

from analysis.dataset import Positions
from analysis.errors import InputError
from analysis.render.tiles import Side, Tiles
from analysis.render.view import View
from portal.viewer.describe import describe, describe_side, describe_tree
from portal.viewer.pruning import shown_part

MOST_CELLS = 10_000_000  # up to 100 MB of file; a browser takes several times that to open it
_STYLES = ("portal/tokens.css", "portal/base.css", "viewer/map.css", "viewer/controls.css")


def check_offline_page(tiles: Tiles, view: View) -> None:
    cells = len(tiles.arranged("genes", view.genes).shown) * len(tiles.arranged("arrays", view.arrays).shown)
    if cells > MOST_CELLS:
        raise InputError(
            f"One HTML file can hold {MOST_CELLS:,} cells, and this would be {cells:,}. "
            "Select a branch or fewer arrays, and export the selection."
        )


def offline_page(tiles: Tiles, view: View, title: str, address: str) -> str:
    import_map = json.dumps({"imports": _modules()})
    context = {
        "title": title,
        "styles": "\n".join(map(_asset, _STYLES)),
        "import_map": import_map,
        "import_map_hash": _base64(hashlib.sha256(import_map.encode()).digest()),
        "theme_script": _script(_asset("portal/theme.js")),
        "scripts": [_script(_asset("portal/page.js")), _script('import "viewer/offline.js";')],
        "data": {**_data(tiles, view), "address": address},
    }
    return render_to_string("viewer/offline.html", context)


def _data(tiles: Tiles, view: View) -> dict[str, Any]:
    rows, genes = _side(tiles, "genes", view)
    columns, arrays = _side(tiles, "arrays", view)
    values = tiles.values[rows].take(columns, axis=1).astype("<f8", copy=False)
    return {
        "description": {**describe(tiles, view), "counts": {"genes": len(rows), "arrays": len(columns)}},
        "details": {"genes": genes, "arrays": arrays},
        "scalings": {
            mode: {"floor": s.floor, "centres": s.centres[rows].tolist(), "spreads": s.spreads[rows].tolist()}
            for mode, s in tiles.scalings.items()
        },
        "values": _base64(gzip.compress(values.tobytes(), compresslevel=1, mtime=0)),
    }


def _side(tiles: Tiles, side: Side, view: View) -> tuple[Positions, dict[str, Any]]:
    """A part keeps the colours that its tracks have in the whole."""
    details, side_view = describe_side(tiles, side), getattr(view, side)
    entries, tree = shown_part(tiles, side, side_view)
    if side_view.span:
        details["tree"] = describe_tree(tree)
        for column in details["columns"]:
            for owner, name in ((column, "texts"), (column, "ranks"), (column.get("track", {}), "colours")):
                if name in owner:
                    owner[name] = [owner[name][entry] for entry in entries]
    return entries, details


def _modules() -> dict[str, str]:
    """A data: address has no folder, so relative imports become names in the import map."""
    paths = sorted((settings.ASSETS_DIR / "static" / "viewer").glob("*.js"))
    names = [f"viewer/{path.name}" for path in paths] + ["plots/dom.js"]
    sources = {name: _asset(name).replace(' from "./', ' from "viewer/') for name in names}
    return {name: _script(source.replace(' from "../', ' from "')) for name, source in sources.items()}


def _asset(name: str) -> str:
    return (settings.ASSETS_DIR / "static" / name).read_text(encoding="utf-8")


def _script(source: str) -> str:
    return f"data:text/javascript;charset=utf-8;base64,{_base64(source.encode())}"


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
