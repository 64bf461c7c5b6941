"""Two-colour arrays: reading and normalising beside limma, memory with scans, and a screenful of spots."""

import gzip
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

from playwright.sync_api import Page

from analysis.compute import in_parallel
from analysis.spots.crops import write_crops
from analysis.spots.layout import AGILENT, GENEPIX, SCANALYZE, SMD, SPOT
from analysis.spots.options import SpotOptions
from analysis.spots.reading import read_arrays
from analysis.spots.retrieval import retrieve
from bench.data import real_file, scratch
from bench.harness import TRIAL, Row, in_fresh_process, in_r, race, seconds_of, sized
from bench.serving import run_job, running, signed_in
from tests.analysis.spots.slides import channels, gpr_columns
from tests.server import Portal

ARRAYS, SCANNED, CUT = (8, 5, 4) if TRIAL else (100, 40, 12)
DRAWN = 4  # scans; the rest are these again
FULL_SLIDES, FULL_SPOTS = 10, 20_000
# For each further scanner: a real file, how many copies of it are read, and what limma is told about it.
SCANNERS = {
    AGILENT: ("other/H3K4Me3_Tc1Liver_sol1_mmChr17_part.txt", 100, '"agilent"'),
    SMD: ("other/smd_exptid3849_excerpt.txt", 200, '"smd.old"'),
    SCANALYZE: ("other/group4.dat", 200, 'columns = list(R = "CH2I", G = "CH1I", Rb = "CH2B", Gb = "CH1B")'),
    SPOT: ("swirl/swirl.1.spot.gz", 20, '"spot"'),
}
# From the click to the end of the frame that shows the last tile.
SHOW_SPOTS = """async () => {
  const start = performance.now();
  document.querySelector("[name=cells][value=spots]").click();
  while (!document.querySelector("[data-complete=true]")) await new Promise(requestAnimationFrame);
  await new Promise((done) => setTimeout(done));
  return performance.now() - start;
}"""


def rows() -> Iterator[Row]:
    if not (source := real_file("arrays")):
        return
    for scanner, (file, count, told) in SCANNERS.items():
        with scratch() as folder:
            paths = _copies([source / file], min(count, 8) if TRIAL else count, folder)
            yield _beside_limma(scanner, paths, told)
        if scanner != SPOT:  # the others' files are excerpts
            with scratch() as folder:
                yield _beside_limma(f"full {scanner}", _lengthened(source / file, folder), told)
    with scratch() as folder:
        originals = sorted((source / "yeast_timecourse").iterdir())
        paths = _copies(originals, ARRAYS, folder)
        for methods in (("loess", "loess"), ("print-tip", "printtiploess")):
            yield _beside_limma(GENEPIX, paths, '"genepix"', *methods, speedup=3)
    with scratch() as folder:
        yield from _with_scans(originals[:DRAWN], folder)


def _copies(originals: list[Path], count: int, folder: Path) -> list[Path]:
    contents = [gzip.decompress(p.read_bytes()) if p.suffix == ".gz" else p.read_bytes() for p in originals]
    paths = [folder / f"slide{number}.txt" for number in range(count)]
    for path, content in zip(paths, cycle(contents)):
        path.write_bytes(content)
    return paths


def _lengthened(excerpt: Path, folder: Path) -> list[Path]:
    """Slides of a usual size, made by repeating an excerpt's spots."""
    with scratch() as unpacked:
        count = len(read_arrays([excerpt], unpacked).arrays[0])
    lines = excerpt.read_bytes().rstrip(b"\r\n").split(b"\n")
    paths = [folder / f"slide{number}.txt" for number in range(FULL_SLIDES)]
    for path in paths:
        path.write_bytes(b"\n".join([*lines, *lines[-count:] * (sized(FULL_SPOTS) // count), b""]))
    return paths


def _beside_limma(
    scanner: str, paths: list[Path], told: str, ours: str = "loess", theirs: str = "loess", **targets: float
) -> Row:
    def work() -> None:
        with scratch() as folder:
            retrieve(read_arrays(paths, folder).arrays, SpotOptions.parse({"normalize": ours}))

    files = f'list.files("{paths[0].parent}", full.names = TRUE)'
    peer = in_r("limma", f'normalizeWithinArrays(read.maimages({files}, {told}), method = "{theirs}")')
    return race(f"Read {len(paths)} {scanner} arrays, {ours}", work, {"limma": peer}, **targets)


def _with_scans(originals: list[Path], folder: Path) -> Iterator[Row]:
    paths = _copies(originals, SCANNED, folder)
    scans = [path.with_suffix(".tif") for path in paths]

    def draw(number: int) -> None:
        red, green = channels(*gpr_columns(originals[number]))
        red.save(scans[number], append_images=[green], compression="tiff_adobe_deflate")

    in_parallel(draw, range(DRAWN))
    for scan, drawn in zip(scans[DRAWN:], scans, strict=False):
        scan.hardlink_to(drawn)
    (_, few), (seconds, many) = (in_fresh_process(_crop, paths[:count]) for count in (3, CUT))
    growth = f"{many / few:.2g}× the memory of 3"
    yield Row(f"Cut {CUT} full scans into spots", seconds, peak=many, peak_limit=1.2 * few, growth=growth)
    yield Row(f"A screenful of spots, {SCANNED} arrays", _screenful(paths + scans), "ms", limit=500)


def _crop(paths: list[Path]) -> float:
    def crop(path: Path) -> None:
        with scratch() as folder:
            found = read_arrays([path, path.with_suffix(".tif")], folder)
            assert not write_crops(found.arrays[0], found.images, folder).problem

    return seconds_of(lambda: [*map(crop, paths)])


def _screenful(files: list[Path]) -> float:
    with running() as portal, signed_in(portal) as page:
        result, times = _clustered(page, portal, files), []
        for start in (0, 2000, 4000):
            page.goto("about:blank")
            page.goto(f"{portal.url}{result}#genes.zoom=[{start},{start + 40}]")
            page.get_by_role("radio", name="Spots").wait_for()
            times.append(page.evaluate(SHOW_SPOTS))
    return max(times)


def _clustered(page: Page, portal: Portal, files: list[Path]) -> str:
    page.goto(f"{portal.url}/arrays/")
    page.locator("#files").set_input_files(files)
    page.get_by_role("button", name="Retrieve data").wait_for()
    arrays = "/api/arrays/" + portal.call("/api/arrays")[1]["items"][0]["id"]
    job = run_job(portal, portal.call(f"{arrays}/datasets", {})[1]["id"])
    page.get_by_role("link", name="See the slide").nth(SCANNED - 1).wait_for()
    return job["page"]
