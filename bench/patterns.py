"""SOM, k-means, the gap statistic and correlated genes, beside scikit-learn, Bio.Cluster and R."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from Bio import Cluster
from playwright.sync_api import sync_playwright
from sklearn import cluster

from analysis.correlation.everyone import all_neighbours
from analysis.correlation.options import Neighbourhood
from analysis.dataset import Floats
from analysis.formats import write
from analysis.partitions.find import partition
from analysis.partitions.gap import gap_curve
from analysis.partitions.options import KMeans, Som
from analysis.partitions.warmup import warm_up
from bench.harness import Row, best_of, in_fresh_process
from tests.r import run_r
from tests.samples import dataset_of, random_values
from tests.server import PASSWORD, chromium_path, environment, serving

KOHONEN = "kohonen::som(x, kohonen::somgrid(5, 5), rlen = 17)"  # 17 passes are 102,000 steps
CLUSGAP = "cluster::clusGap(x, kmeans, 10, B = 20, d.power = 2, verbose = FALSE, iter.max = 50)"
SEARCH = """async (gene) => {
  const form = document.getElementById("search");
  performance.clearMarks();
  const shown = new Promise((done) => new PerformanceObserver(done).observe({ type: "mark" }));
  const start = performance.now();
  form.elements.gene.value = gene;
  form.requestSubmit();
  await shown;
  return performance.now() - start;
}"""


def rows() -> Iterator[Row]:
    warm_up()
    yield _som(random_values(6000, 80))
    yield from _kmeans(random_values(20_000, 100))
    yield _kmeans_with_missing(random_values(10_000, 100, missing=0.03))  # 20,000 is too slow for the peer
    values = random_values(2000, 80)
    if peers := _in_r("cluster", CLUSGAP, values):
        ours = best_of(partial(gap_curve, values, 10, 20, 1))
        yield Row("Gap statistic, 2,000 × 80, k to 10, 20 references", ours, peers=peers, speedup=10)
    for missing in (0, 0.03):
        case = f"All genes' neighbours, 20,000 × 100, {missing:.0%} missing"
        seconds, peak = in_fresh_process(_all_neighbours, missing)
        yield Row(case, seconds, limit=2)
        yield Row(f"{case}: peak memory", peak, "MB", limit=500)
    yield Row("One gene's neighbours among 60,000 × 500, on the page", _search_on_the_page(), "ms", limit=200)


def _som(values: Floats) -> Row:
    ours = best_of(partial(partition, values, Som(grid="5x5", metric="euclidean")))
    theirs = best_of(partial(Cluster.somcluster, values, nxgrid=5, nygrid=5, niter=100_000), runs=2)
    peers = {"Bio.Cluster": theirs} | _in_r("kohonen", KOHONEN, values)
    return Row("SOM, 5 × 5, 100,000 steps, 6,000 × 80", ours, peers=peers, speedup=3)


def _kmeans(values: Floats) -> Iterator[Row]:
    case, ours = (
        "k-means, k = 20, ten starts, 20,000 × 100",
        partial(partition, values, KMeans(k=20, metric="euclidean")),
    )
    theirs = cluster.KMeans(20, n_init=10, random_state=0)
    yield Row(
        case, best_of(ours), peers={"scikit-learn": best_of(partial(theirs.fit, values), runs=2)}, speedup=2
    )
    yield Row(
        f"{case}: sum of squares",
        100 * ours().squares.sum() / theirs.inertia_,
        "% of scikit-learn's",
        limit=100.5,
    )


def _kmeans_with_missing(values: Floats) -> Row:
    ours = best_of(partial(partition, values, KMeans(k=20, metric="euclidean")))
    mask = (~np.isnan(values)).astype(np.intc)
    theirs = best_of(partial(Cluster.kcluster, np.nan_to_num(values), 20, mask, npass=10), runs=1)
    case = f"k-means, k = 20, ten starts, {len(values):,} × 100, 3% missing"
    return Row(case, ours, peers={"Bio.Cluster": theirs}, speedup=10)


def _in_r(package: str, call: str, values: Floats) -> dict[str, float]:
    """The call's seconds under the package's name; nothing, and a line that says so, without the package."""
    script = f'give(seconds = if (requireNamespace("{package}")) system.time({call})[["elapsed"]] else NA)'
    seconds = run_r(script, x=values)["seconds"][0] if shutil.which("Rscript") else np.nan
    if np.isnan(seconds):
        print(f"R's package {package} is not installed, so it is left out.", file=sys.stderr)
        return {}
    return {f"R {package}": seconds}


def _all_neighbours(missing: float) -> None:
    all_neighbours(dataset_of(random_values(20_000, 100, missing)), Neighbourhood(threshold=0))


def _search_on_the_page() -> float:
    """From submitting the form to the table, in the middle of five searches."""
    with (
        tempfile.TemporaryDirectory() as folder,
        environment(Path(folder, "data")) as variables,
        serving(variables) as portal,
        sync_playwright() as playwright,
    ):
        path = Path(folder, "large.tsv")
        write(dataset_of(random_values(60_000, 500, missing=0.03).round(2)), path)
        portal.add_user("bench")
        dataset = portal.upload(path.name, path.read_bytes())[1]["id"]
        params = {"gene": "g0", "threshold": 0, "all_genes": False}
        job = portal.call("/api/jobs", {"method": "correlate", "dataset": dataset, "params": params})[1]
        portal.ended(f"/api/jobs/{job['id']}")
        page = playwright.chromium.launch(executable_path=chromium_path()).new_page()
        page.goto(portal.url + job["page"])
        page.get_by_label("Username").fill("bench")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        page.locator("#ranking canvas").first.wait_for()
        return float(np.median([page.evaluate(SEARCH, f"g{row}") for row in range(1, 6)]))
