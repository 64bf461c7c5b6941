"""The files of one upload, unpacked within the limits."""

import bz2
import io
import lzma
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path, PurePosixPath
from typing import IO, Any, cast

from isal import igzip, isal_zlib

from analysis.errors import InputError
from analysis.formats.foreign import what_else
from analysis.limits import Limits

BLOCK_BYTES = 8 << 20
MOST_FILES = 20_000
_BAD_STREAM = (EOFError, zlib.error, cast(type[Exception], isal_zlib.error), lzma.LZMAError)
DAMAGED = (*_BAD_STREAM, zipfile.BadZipFile, tarfile.TarError, NotImplementedError)
_DEEPEST = 3  # as in a gzipped tar of gzipped files
_COMPRESSED: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": igzip.open,  # over twice as fast as gzip
    **{b"BZh%d" % level: bz2.open for level in range(1, 10)},
    b"\xfd7zXZ": lzma.open,
}


@dataclass(frozen=True)
class File:
    name: str  # as the user knows it, with its folders inside an archive
    path: Path
    start: bytes  # enough to tell its kind


class Upload:
    """Unpacks into `scratch`, under names of its own: a name inside an archive is never used as a path.

    A file that cannot be a matrix is unpacked only as far as it takes to say so, unless `whole` is set.
    """

    def __init__(self, scratch: Path, limits: Limits, *, whole: bool = False) -> None:
        self.limits = limits
        self._whole = whole
        self._paths = (scratch / str(number) for number in count())
        self._unpacked = 0
        self._members = 0

    def new_path(self) -> Path:
        return next(self._paths)

    def spend(self, size: int) -> None:
        self._unpacked += size
        self.limits.check_unpacked(self._unpacked)

    def files(self, paths: Sequence[Path]) -> list[File]:
        if not paths:
            raise InputError("No file was given.")
        try:
            self.limits.check_upload(sum(path.stat().st_size for path in paths))
            # Tools such as salmon give every sample's file the same name, in a folder of its own.
            alike = len({path.name for path in paths}) < len(paths)
            root = os.path.commonpath([path.absolute().parent for path in paths])
            given = [_file(os.path.relpath(path, root) if alike else path.name, path) for path in paths]
        except OSError as error:
            raise InputError(f"{error.filename} cannot be read: {error.strerror}.") from None
        files = [inner for file in given for inner in self._unpack(file, _DEEPEST)]
        if not files:
            raise InputError(f"{paths[0].name} holds no files.")
        return files

    def _unpack(self, file: File, depth: int) -> list[File]:
        try:
            members = [self._copy(name, stream) for name, stream in self._open(file)]
        except InputError:
            raise
        except (*DAMAGED, OSError, RuntimeError, ValueError) as error:
            # A full disk is not the file's fault; a bad offset inside an archive is.
            if isinstance(error, OSError) and error.errno not in (None, 22):
                raise
            raise InputError(
                f"{file.name} cannot be unpacked: it is damaged, cut short or locked with a password. "
                "Download or compress it again."
            ) from None
        if not members:
            return [] if _is_archive(file) else [file]
        if depth == 0:
            raise InputError(f"{file.name} is packed in too many layers. Unpack it first.")
        return [inner for member in members for inner in self._unpack(member, depth - 1)]

    def _open(self, file: File) -> Iterator[tuple[str, IO[bytes]]]:
        for magic, opener in _COMPRESSED.items():
            if file.start.startswith(magic):
                with file.path.open("rb") as packed, io.BufferedReader(opener(packed), BLOCK_BYTES) as stream:
                    self._measure_if_dense(packed, stream)
                    yield re.sub(r"(?i)\.(gz|bz2|xz)$", "", file.name), stream
        if not _is_archive(file):
            return
        if file.start.startswith(b"PK"):
            with zipfile.ZipFile(file.path) as archive:
                self.limits.check_unpacked(self._unpacked + sum(e.file_size for e in archive.infolist()))
                for entry in archive.infolist():
                    if self._wanted(entry.filename) and not entry.is_dir():
                        with archive.open(entry) as stream:
                            yield entry.filename, stream
        else:
            with tarfile.open(file.path, "r:") as tar:
                for item in tar:
                    if self._wanted(item.name) and item.isfile() and (content := tar.extractfile(item)):
                        yield item.name, content

    def _measure_if_dense(self, packed: IO[bytes], stream: io.BufferedReader) -> None:
        """Text that shrinks far more than measurements do is measured before any of it goes to disk."""
        start = stream.peek()
        if len(start) > 15 * packed.tell() and b"\n" in start:
            while stream.read(1 << 18):
                self.limits.check_unpacked(self._unpacked + stream.tell())
            stream.seek(0)

    def _wanted(self, name: str) -> bool:
        self._members += 1
        if self._members > MOST_FILES:
            raise InputError(f"The upload holds more than the limit of {MOST_FILES:,} files.")
        return not name.startswith("__MACOSX/") and not PurePosixPath(name).name.startswith((".", "~$"))

    def _copy(self, name: str, stream: IO[bytes]) -> File:
        path = self.new_path()
        with path.open("wb") as copy:
            block = stream.read(BLOCK_BYTES)
            is_screened = not (self._whole or _is_container(block))
            # The start of a FASTQ or BAM file says all there is to say about it.
            is_foreign = is_screened and what_else(block[:4096])
            while block:
                self.spend(len(block))
                copy.write(block)
                if is_foreign:
                    break
                if is_screened and len(block) == BLOCK_BYTES and b"\n" not in block and b"\r" not in block:
                    raise line_too_long(name)
                block = stream.read(BLOCK_BYTES)
        return _file(name, path)


def line_too_long(name: str) -> InputError:
    return InputError(f"{name} has a line longer than the limit of {BLOCK_BYTES >> 20} MB.")


def _is_container(start: bytes) -> bool:
    return start.startswith((b"PK", b"\xd0\xcf\x11\xe0", *_COMPRESSED)) or start[257:262] == b"ustar"


def _zipped_names(file: File) -> list[str]:
    with zipfile.ZipFile(file.path) as archive:
        return archive.namelist()


def _is_archive(file: File) -> bool:
    if file.start.startswith((b"PK\x03\x04", b"PK\x05\x06")):  # office documents are zips too
        return not {"[Content_Types].xml", "mimetype", "Index/Document.iwa"} & set(_zipped_names(file))
    return file.start[257:262] == b"ustar"


def _file(name: str, path: Path) -> File:
    with path.open("rb") as stream:
        return File(name, path, stream.read(4096))
