"""Telling reference files apart by their content, and making one reference of those that come together."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from analysis.annotation import go
from analysis.annotation.known import read_jaspar, read_meme
from analysis.annotation.reference import ROLES, Reference, open_reference
from analysis.annotation.tables import read_table
from analysis.annotation.text import Text
from analysis.annotation.upstream import cut_upstream, read_upstream
from analysis.errors import InputError
from analysis.formats.excel import Workbook, is_workbook
from analysis.formats.foreign import what_else
from analysis.formats.options import ReadOptions
from analysis.formats.table import Table, open_text
from analysis.formats.text import as_utf8
from analysis.formats.upload import File, Upload
from analysis.limits import Limits

FORMATS = "OBO, GAF, GMT, a table of genes with their terms or other names, FASTA, GFF, JASPAR or MEME"
_SIGNS = {
    "obo": r"(?m)^(format-version:|\[Term\])",
    "gaf": r"(?m)^!gaf-version|^([^\t\n]*\t){4}GO:\d+\t([^\t\n]*\t){3}[PFC]\t",
    "gff": r"(?m)^##gff-version|^([^\t\n]+\t){3}\d+\t\d+\t[^\t\n]+\t[-+.]\t[012.]\t",
    "meme": r"(?m)^MEME version|^letter-probability matrix",
    "jaspar": r"(?im)\A\s*>.*\n\s*+A?[\s:|\[]*+\d",
    "fasta": r"\A(\s*[#;].*\n)*\s*>",
}


def load_reference(source: Path | Reference) -> Reference:
    """From a file as its maker wrote it, or from an indexed folder."""
    if isinstance(source, Reference):
        return source
    return open_reference(source) if source.is_dir() else read_reference([source])


def read_reference(paths: Sequence[Path], limits: Limits | None = None) -> Reference:
    with TemporaryDirectory(prefix="concolor-") as scratch:
        upload = Upload(Path(scratch), limits or Limits(), whole=True)
        parts: dict[str, Any] = {}
        origins: dict[str, str] = {}
        releases = []
        notes: list[str] = []
        for file in upload.files(paths):
            read, release = _read_file(file, upload, notes)
            releases.append(release)
            for role, part in read.items():
                if role in parts:
                    what = ROLES.get(role, "sequences")
                    raise InputError(
                        f"{origins[role]} and {file.name} both hold {what}. Add them one by one."
                    )
                parts[role], origins[role] = part, file.name
        notes += _join(parts)
    stated = ", ".join(filter(None, releases))
    return Reference(
        f"{' + '.join(path.name for path in paths)} ({stated or _checksum(paths)})", notes, **parts
    )


def _read_file(file: File, upload: Upload, notes: list[str]) -> tuple[dict[str, Any], str]:
    """What the file holds, by role, and the release that it states."""
    if is_workbook(file):
        book = Workbook(file, upload)
        return _from_table(book.table(book.sheets[0]), upload, notes), ""
    if not file.start.startswith((b"\xff\xfe", b"\xfe\xff")) and b"\0" in file.start:
        raise InputError(f"{file.name} is not text. A reference is {FORMATS}.")
    # A chromosome may stand on one line, which is longer than a line of other text may be.
    is_plain_fasta = re.match(rb">[^\n\r]*\r?\n[A-Za-z]{20}", file.start)
    text = Text(file.name, file.path if is_plain_fasta else as_utf8(file, upload)[0])
    match next((kind for kind, sign in _SIGNS.items() if re.search(sign, text.start)), None):
        case "obo":
            return {"ontology": go.read_obo(text)}, _labelled("ontology", go.release_of(text))
        case "gaf":
            return {"annotations": go.read_gaf(text)}, _labelled("annotations", go.release_of(text))
        case "meme":
            return {"known": read_meme(text)}, ""
        case "jaspar":
            return {"known": read_jaspar(text)}, ""
        case "fasta" | "gff" as kind:
            return {kind: text}, ""
    if what := what_else(file.start):
        raise InputError(f"{file.name} is {what.partition('. ')[0]}. A reference is {FORMATS}.")
    dated = re.search(r"(?m)^!Annotation_date = (\S+)", text.start)
    return _from_table(open_text(file, upload, ReadOptions()), upload, notes), dated[1] if dated else ""


def _from_table(table: Table, upload: Upload, notes: list[str]) -> dict[str, Any]:
    parts = zip(("annotations", "id_map"), read_table(table, upload.limits, notes), strict=True)
    return {role: part for role, part in parts if part is not None}


def _join(parts: dict[str, Any]) -> list[str]:
    """Puts together the parts that need each other."""
    notes: list[str] = []
    fasta, features = parts.pop("fasta", None), parts.pop("gff", None)
    if features and not fasta and features.lines().filter(line="##FASTA").collect().is_empty():
        raise InputError(f"{features.name} places genes on a genome. Give the genome's FASTA file with it.")
    if features:
        parts["sequences"], notes = cut_upstream(fasta or features, features)
    elif fasta:
        parts["sequences"], notes = read_upstream(fasta)
    if "annotations" in parts and "ontology" in parts:
        parts["annotations"], lost = parts["annotations"].passed_up(parts["ontology"])
        notes += lost
    return notes


def _labelled(label: str, release: str) -> str:
    return release and f"{label} of {release}"


def _checksum(paths: Sequence[Path]) -> str:
    digests = []
    for path in paths:
        with path.open("rb") as file:
            digests.append(hashlib.file_digest(file, "sha256").hexdigest()[:8])
    return f"SHA-256 {', '.join(digests)}"
