"""Limits, and damage of every kind: each ends in a dataset or a clear refusal."""

import gzip
import random
import subprocess
import sys

import numpy as np
import pytest
import xlsxwriter

from analysis.errors import InputError
from analysis.formats import read_files, write
from analysis.limits import Limits
from analysis.sheets import read_gene_list, read_sheet
from tests.analysis.formats.test_formats import CDT, GTR, SALMON, STAR, zipped
from tests.analysis.formats.test_tables import SAVED_AS
from tests.samples import dataset_of

TABLE = "id\ta\tb\n" + "g\t1\t2\n" * 1000


@pytest.mark.parametrize(
    ("content", "limits", "message"),
    [
        (TABLE, {"upload_bytes": 1000}, "larger than the limit of 1 kB"),
        (gzip.compress(TABLE.encode()), {"unpacked_bytes": 1000}, "unpacks to more than"),
        (zipped({"a": TABLE, "b": TABLE}), {"unpacked_bytes": 10_000}, "unpacks to more than"),
        (TABLE, {"cells": 1999}, "limit of 1,999 cells"),
        ("x" * 10_000_000, {}, "line longer than"),
        (gzip.compress(b"x" * 10_000_000, 1), {}, "line longer than"),
        ("id" + "\t1" * 1_000_000, {}, "200,000 columns"),
        ("id" + ",1" * 1_000_000, {}, "200,000 columns"),
        (zipped({"a": zipped({"b": zipped({"c": zipped({"d": TABLE})})})}), {}, "too many layers"),
    ],
    ids=range(9),
)
def test_what_passes_a_limit_is_refused(saved, content, limits, message):
    with pytest.raises(InputError, match=message):
        read_files(saved(content), limits=Limits(**limits))


def test_a_table_right_at_the_limits_is_read(saved):
    limits = Limits(upload_bytes=len(TABLE), cells=2000)
    assert read_files(saved(TABLE), limits=limits).dataset.shape == (1000, 2)


def test_two_far_flung_cells_do_not_claim_a_whole_sheet(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", 1)
        sheet.write("XFD1048576", 1)
    with pytest.raises(InputError, match="1,048,576 rows by 16,384 columns"):
        read_files(tmp_path / "far.xlsx")


def test_limits_come_from_the_environment(monkeypatch):
    monkeypatch.setenv("CONCOLOR_MAX_CELLS", "12")
    assert Limits().cells == 12
    monkeypatch.setenv("CONCOLOR_MAX_CELLS", "lots")
    with pytest.raises(InputError, match="CONCOLOR_MAX_CELLS"):
        Limits()


def test_the_options_load_no_heavy_library():
    code = (
        "import sys, analysis.limits, analysis.formats.options, analysis.formats.report; print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"numpy", "polars"} & set(loaded.split())


SEEDS = [
    *SAVED_AS.values(),
    CDT,
    STAR.format(1),
    SALMON.format(1),
    "#1.3\n2\t2\t1\t1\nid\tk\ta\tb\nsex\tna\tM\tF\ng\t1\t2\t3\nh\t1\t2\t3\n",
    "Description\tAccession\ts1\t\ts2\n\tone\t\ttwo\n1\nfirst\tg1\t10\tP\t-3\tA\n",
    "!Sample_geo_accession\tGSM1\n!Sample_title\tt\n!series_matrix_table_begin\nID_REF\tGSM1\np\t1\n",
    "2 2 1\n# ALL AML\n1 0\n",
]
SPLINTERS = [
    b"\t",
    b"\n",
    b'"',
    b",",
    b";",
    b" ",
    b"#",
    b"\xff",
    b"1e999",
    b"-",
    b"EWEIGHT",
    b"NA",
    b"\r",
    b"9",
    b"",
]


def damaged(content, rng):
    content = bytearray(content.encode() if isinstance(content, str) else content)
    for _ in range(rng.randint(1, 4)):
        start = rng.randrange(len(content) + 1)
        content[start : start + rng.choice([0, 0, 1, 1, 3, 12, 1000])] = rng.choice(SPLINTERS)
    return bytes(content)


@pytest.mark.parametrize("seed", range(4))
def test_damaged_files_give_a_dataset_or_a_refusal(saved, tmp_path, seed):
    rng = random.Random(seed)
    write(dataset_of([[1, 2], [3, 4]]), tmp_path / "book.xlsx")
    seeds = [*SEEDS, (tmp_path / "book.xlsx").read_bytes(), zipped({"a.cdt": CDT, "a.gtr": GTR})]
    datasets = 0
    for content in seeds * 3:
        path = saved(damaged(content, rng))
        for reader, paths in [
            (read_files, path),
            rng.choice([(read_sheet, path), (read_gene_list, path), (read_files, [path, saved(CDT, "b")])]),
        ]:
            try:
                result = reader(paths)
            except InputError as refusal:
                assert len(str(refusal)) < 1500
                continue
            if reader is read_files:
                datasets += 1
                assert result.dataset.values.shape == result.dataset.shape
                assert result.dataset.values.size and not np.isinf(result.dataset.values).any()
    assert datasets > 10
