"""Compressed files."""

import bz2
import gzip
import lzma

import pytest

from analysis.errors import InputError
from analysis.formats.upload import Upload
from analysis.limits import Limits
from tests.analysis.formats.test_layouts import GENES


@pytest.mark.parametrize("compress", [lzma.compress, lambda text: bz2.compress(text, 1)])
def test_xz_and_quick_bzip2_are_unpacked(reading, compress):
    assert reading(compress(f"gene,a,b,c,d\n{GENES}".encode())).dataset.shape == (3, 4)


def test_a_compression_bomb_is_refused_before_it_reaches_the_disk(saved, tmp_path):
    bomb = saved(gzip.compress(b"g\t0\t0\n" * 3_000_000) * 100)
    with pytest.raises(InputError, match="unpacks to more than"):
        Upload(tmp_path, Limits(unpacked_bytes=10_000_000)).files([bomb])
    assert list(tmp_path.iterdir()) == [bomb]


def test_a_gzip_file_that_shrinks_like_a_bomb_but_is_within_the_limits_is_read_whole(reading):
    rows = gzip.compress((b"g" + b"\t0.5" * 99 + b"\n") * 12_000)
    header = gzip.compress("\t".join(f"s{j}" for j in range(100)).encode() + b"\n")
    assert reading(header + rows * 2).dataset.shape == (24_000, 99)


@pytest.mark.parametrize("at", [12, 300, -6])
def test_a_gzip_file_with_a_wrong_byte_is_refused(reading, at):
    packed = bytearray(gzip.compress("".join(f"g{i},{i},1\n" for i in range(500)).encode()))
    packed[at] ^= 0xFF
    with pytest.raises(InputError, match="cannot be unpacked"):
        reading(bytes(packed))
