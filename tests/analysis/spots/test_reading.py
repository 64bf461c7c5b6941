import gzip
import re
import zipfile

import numpy as np
import pytest

from analysis.errors import InputError
from analysis.limits import Limits
from analysis.spots.reading import read_arrays
from tests.analysis.spots.slides import columns, log_ratios, read, retrieved, table_text, write_gpr

GAL = 'ATF\t1.0\n1\t5\n"Block1= 500, 500, 100, 2, 180, 1, 180"\nBlock\tRow\tColumn\tID\tName\n' + "".join(
    f"{block}\t1\t{column}\t{{0}}{block}{column}\tname\n" for block in (2, 1) for column in (2, 1)
)
SPOT = {"grid.r": [1] * 4, "grid.c": [1, 1, 2, 2], "spot.r": [1] * 4, "spot.c": [1, 2, 1, 2]} | {
    "Rmean": [410, 210, 110, 60],
    "Gmean": [120] * 4,
    "morphR": [10] * 4,
    "morphG": [20] * 4,
    "badspot": [0, 0, 0, 1],
}
SAVINGS = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
    "Windows": lambda text: text.replace("Rgn R2", "Rgn R²").encode("cp1252"),
    "commas": lambda text: text.replace("\t", ",").encode(),
    "decimal commas": lambda text: text.replace("\t", ";").replace("0.81", "0,81").encode(),
    "thousands": lambda text: re.sub(r"\t(\d+)(\d{3})\b", r"\t\1.\2", text.replace("0.81", "0,81")).encode(),
    "a total": lambda text: (text + "Total" + "\t99" * 15 + "\n").encode(),
    "a short first row": lambda text: text.replace("\t0.81\t0\n", "\t0.81\n", 1).encode(),
    "stray quotes": lambda text: re.sub(r"gene ([39])\t", r'"\1"-nucleotidase"\t', text).encode(),
    "quoted cells": lambda text: re.sub(r"(?m)(?<=\t)(\w+)(?=\t|$)|^(\d+)(?=\t)", r'"\g<0>"', text).encode(),
    "a quoted tab": lambda text: text.replace("gene 3\t", '"gene\t3"\t').encode(),
    "a quoted break": lambda text: text.replace("gene 3\t", '"gene\n3"\t').replace("\n", "\r\n").encode(),
    "no positions": lambda text: text.replace("\tX\tY\t", "\tA\tB\t").encode(),
    "only medians": lambda text: text.replace(" Mean", " Median").encode(),
    "padded numbers": lambda text: text.replace("\t50\t", "\t 50 \t").encode(),
    "title and empty rows": lambda text: ("Slide 7\n\n" + text.replace("\n1\t3", "\n\n\t\t\n1\t3")).encode(),
    "lower case": lambda text: text.lower().encode(),
    "other wavelengths": lambda text: text.replace("F635", "F647").replace("B635", "B647").encode(),
    "numbered channels": lambda text: text.replace("635 ", "1 ").replace("532 ", "2 ").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


def written(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    return path


@pytest.mark.parametrize("saving", SAVINGS)
def test_a_genepix_file_reads_the_same_however_it_was_saved(tmp_path, saving):
    path = write_gpr(tmp_path / "a.gpr")
    path.write_bytes(SAVINGS[saving](path.read_text()))
    dataset = retrieved(tmp_path, path, filter=["correlation > 0.89"]).dataset
    assert dataset.genes.ids == columns()["ID"]
    np.testing.assert_allclose(dataset.values[:, 0], log_ratios(columns()))


@pytest.mark.parametrize("saving", SAVINGS)
def test_files_that_are_read_together_each_keep_their_own_spots(tmp_path, saving):
    given = [columns(count, seed=count) for count in (7, 24, 1, 12)]
    paths = [write_gpr(tmp_path / f"{number}.gpr", each) for number, each in enumerate(given)]
    paths[1].write_bytes(SAVINGS[saving](paths[1].read_text()))
    paths[2].write_text(paths[2].read_text().rstrip("\n"))
    arrays = read(tmp_path, *paths, paths[3]).arrays
    for array, own in zip(arrays, [*given, given[3]], strict=True):
        assert array.text("ID").to_list() == own["ID"]
        np.testing.assert_allclose(np.log2(array.net("red") / array.net("green")), log_ratios(own))


def test_red_is_the_longer_wavelength_whichever_comes_first(tmp_path):
    given = dict(sorted(columns().items(), key=lambda column: "635" in column[0]))
    path = write_gpr(tmp_path / "a.gpr", given, "ImageFiles=C:\\scans\\g.tif 0\tC:\\scans\\r.tif 1")
    np.testing.assert_allclose(retrieved(tmp_path, path).dataset.values[:, 0], log_ratios(given))
    assert read(tmp_path, path).arrays[0].header.images == [("r.tif", 1), ("g.tif", 0)]


def test_an_smd_file_may_spell_out_its_headings_and_quote_its_text(tmp_path):
    given = {"Spot": [1, 2], "Clone ID": ["IMAGE:1", "IMAGE:2"], "Is Contaminated": ["U", "Y"]}
    given |= {"Ch1 Intensity (Mean)": [110] * 2, "Ch1 Background (Median)": [10] * 2}
    given |= {"Ch2 Intensity (Mean)": [420] * 2, "Ch2 Background (Median)": [20] * 2, "R/G (Mean)": [4] * 2}
    text = re.sub(r"(?m)(^|(?<=\t))[A-Z!][^\t\n]*", r'"\g<0>"', "!Exptid=1\n" + table_text(given))
    path = written(tmp_path / "1.xls", text)
    dataset = retrieved(tmp_path, path, filter=["Is Contaminated = U"]).dataset
    assert dataset.genes.ids == given["Clone ID"]
    np.testing.assert_array_equal(dataset.values[:, 0], [2, np.nan])
    assert retrieved(tmp_path, path, measurement="R/G (Mean)", swap=["1"]).dataset.values[0, 0] == 0.25


def test_spot_output_takes_its_ids_from_the_gal_by_place(tmp_path):
    paths = written(tmp_path / "a.spot", table_text(SPOT)), written(tmp_path / "a.gal", GAL.format("g"))
    dataset = retrieved(tmp_path, *paths).dataset
    assert dataset.genes.ids == ["g11", "g12", "g21", "g22"]
    np.testing.assert_allclose(dataset.values[:, 0], [2, 1, 0, np.nan])


def test_of_two_gal_files_the_one_in_the_same_folder_counts(tmp_path):
    with zipfile.ZipFile(tmp_path / "set.zip", "w") as archive:
        for name in "ba":
            archive.writestr(f"{name}/slide.spot", table_text(SPOT))
            archive.writestr(f"{name}/print.gal", GAL.format(name))
        archive.writestr("notes.txt", "Hybridised on Monday.")
    found = read(tmp_path, tmp_path / "set.zip")
    assert [(a.name, a.labels["ID"][0]) for a in found.arrays] == [("a slide", "a11"), ("b slide", "b11")]
    assert "notes.txt" in found.notes[0]


def test_a_gal_that_does_not_fit_or_is_one_of_two_is_refused(tmp_path):
    spots = written(tmp_path / "a.spot", table_text(SPOT))
    with pytest.raises(InputError, match="do not fit"):
        read(tmp_path, spots, written(tmp_path / "x.gal", GAL.format("x").replace("\n2\t", "\n3\t")))
    with pytest.raises(InputError, match="fits each of"):
        read(tmp_path, spots, *(written(tmp_path / f"{name}.gal", GAL.format(name)) for name in "yz"))


def test_large_files_come_out_of_a_zip_whole(tmp_path):
    with zipfile.ZipFile(tmp_path / "set.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(write_gpr(tmp_path / "a.gpr"), "a.gpr")
        archive.writestr("a.tif", b"II*\0" + bytes(9 << 20))
    assert read(tmp_path, tmp_path / "set.zip").images["a.tif"].stat().st_size > 9 << 20
    with pytest.raises(InputError, match="unpacks to more"):
        read_arrays([tmp_path / "set.zip"], tmp_path / "scratch", Limits(unpacked_bytes=10**6))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text.replace("\t50\t", "\tfifty\t", 1), "line 7: “fifty” under “B635 Median”"),
        (lambda text: text.replace("gene 3\t", '5"\tend\t'), "line 10: the cells do not line up"),
        (lambda text: text[:-30], "cut short after 24 spots"),
        (lambda text: text[:-30] + "\r\n\r\n", "cut short after 24 spots"),
        (lambda text: text[: text.index("\n1\t1")], "no spots"),
        (lambda text: text[:40], "no row of headings"),
        (lambda text: "", "is empty"),
        (lambda text: text.replace("F532 Mean", "Other"), "one colour"),
        (lambda text: text.replace("B532 Median", "Other"), "no column “B532 Median”"),
        (lambda text: text.replace("gene 3\t", '"gene 3\t').replace("\t", ","), "quote mark"),
    ],
)
def test_a_spoiled_file_among_sound_ones_is_refused_with_the_cause(tmp_path, spoil, message):
    paths = [write_gpr(tmp_path / f"{name}.gpr") for name in "abc"]
    written(paths[1], spoil(paths[1].read_text()))
    with pytest.raises(InputError, match=f"b.gpr.*{message}"):
        read(tmp_path, *paths)


@pytest.mark.parametrize("separator", ["\t", ","])
def test_a_last_spot_that_only_lacks_its_description_is_whole(tmp_path, separator):
    given = columns() | {"Description": ['"a kinase, 1, putative"'] * 23 + [""]}
    path = write_gpr(tmp_path / "a.gpr", given)
    written(path, path.read_text().replace("\t\n", "\n").replace("\t", separator))
    assert retrieved(tmp_path, path).dataset.genes.ids == given["ID"]


@pytest.mark.parametrize("gap", ["\t", "\n"])
def test_quoted_names_keep_their_rows_and_lines_beside_stray_quotes(tmp_path, gap):
    names = ['"5"-nucleotidase"', f'"the ""long""{gap}form"', '3" end', '"open']
    given = columns(4) | {"Name": names, "ID": [11, 12, 13, 14]}
    path = write_gpr(tmp_path / "a.gpr", given)
    dataset = retrieved(tmp_path, path).dataset
    assert dataset.genes.annotations["Name"] == ['5"-nucleotidase', 'the "long" form', '3" end', "open"]
    assert dataset.genes.ids == ["11", "12", "13", "14"]
    np.testing.assert_allclose(dataset.values[:, 0], log_ratios(given))
    text = written(path, path.read_text().removesuffix("0\n") + "none\n").read_text()
    with pytest.raises(InputError, match=f"line {len(text.splitlines())}: “none”"):
        read(tmp_path, path)


def test_a_matrix_is_no_scanner_file(tmp_path):
    with pytest.raises(InputError, match="No scanner file"):
        read(tmp_path, written(tmp_path / "m.txt", "ID\ta\ng\t1\n"))


@pytest.mark.parametrize("ending", ["\x1a", "End of report\n"])
def test_a_closing_remark_in_an_smd_file_is_no_spot(tmp_path, ending):
    given = {
        "Spot": [1, 2],
        "Clone ID": ["IMAGE:1", "IMAGE:2"],
        "CH1I_MEAN": [110] * 2,
        "CH2I_MEAN": [420] * 2,
    }
    given |= {"CH1B_MEDIAN": [10] * 2, "CH2B_MEDIAN": [20] * 2}
    path = written(tmp_path / "1.xls", table_text(given) + ending)
    assert retrieved(tmp_path, path).dataset.genes.ids == given["Clone ID"]
