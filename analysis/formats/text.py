"""Turning a file's bytes into UTF-8 lines."""

import shutil
from pathlib import Path

import numpy as np

from analysis.errors import InputError
from analysis.formats.upload import BLOCK_BYTES, File, Upload, line_too_long

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_CACHED_BYTES = 1 << 18  # a piece that stays in the processor's cache from one pass to the next


def as_utf8(file: File, upload: Upload) -> tuple[Path, int]:
    """A file of the same text in UTF-8 with plain line feeds, and its number of lines."""
    lines, plain, sample = _survey(file.path, file.name)
    if plain:
        return file.path, lines
    path = upload.new_path()
    try:
        with (
            file.path.open(encoding=_encoding(sample)) as text,
            path.open("w", encoding="utf-8", newline="\n") as copy,
        ):
            copy.write(text.read(1).lstrip("\ufeff"))
            shutil.copyfileobj(text, copy, _CACHED_BYTES)
    except UnicodeError:
        raise InputError(f"{file.name} is in an unknown or mixed encoding. Save it as UTF-8.") from None
    return path, _survey(path, file.name)[0]


def count_byte(block: bytes, byte: str) -> int:
    """Several times as fast as bytes.count."""
    codes, step = np.frombuffer(block, np.uint8), _CACHED_BYTES
    return sum(int(np.count_nonzero(codes[i : i + step] == ord(byte))) for i in range(0, len(codes), step))


def _survey(path: Path, name: str) -> tuple[int, bool, bytes]:
    """The number of lines, whether they are UTF-8 with plain line feeds, and a block that is not ASCII."""
    lines, plain, sample, unbroken, last = 0, True, b"", 0, b"\n"
    with path.open("rb") as stream:
        while block := stream.read(1 << 20):
            if (plain or not sample) and not block.isascii():
                block += stream.readline(BLOCK_BYTES)  # so that no character is cut in two
                sample = sample or block + bytes(len(block) % 2)  # UTF-16's line feed has a second byte
                plain = plain and block.decode("utf-8-sig", "ignore").encode() == block
            feeds, broken = count_byte(block, "\n"), b"\r" in block
            unbroken = 0 if feeds or broken else unbroken + len(block)
            if unbroken >= BLOCK_BYTES:
                raise line_too_long(name)
            lines, plain, last = lines + feeds, plain and not broken, block[-1:]
    return lines + (last != b"\n"), plain, sample


def _encoding(sample: bytes) -> str:
    from charset_normalizer import from_bytes  # slow to import

    # Of those that fit, the first is taken: its scores suit prose, and can rank a table's UTF-8 below cp1252.
    fits = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False)
    return min((fit.encoding for fit in fits), key=_ENCODINGS.index, default="utf_8")
