import numpy as np
import pytest
from numpy.testing import assert_allclose

from analysis.errors import InputError
from analysis.scale import Scale
from analysis.store import load_dataset, save_dataset
from tests.analysis.selection.recipes import annotated, random_counts, rows_after, select, values_after
from tests.r import run_r
from tests.samples import dataset_of

EDGER = """
library(edgeR)
y <- DGEList(counts)
keep <- filterByExpr(y, group = group, min.count = least)
give(keep = keep, ungrouped = filterByExpr(y), plain = cpm(y, log = TRUE, prior.count = 0.5),
     whole = cpm(calcNormFactors(y), log = TRUE), kept = cpm(calcNormFactors(y[keep, ]), log = TRUE))
"""


def check_against_edger(counts, least):
    group = np.arange(counts.shape[1]) % 2
    expected = run_r(EDGER, counts=counts, group=group, least=least)
    dataset = dataset_of(counts, Scale.COUNT, arrays=annotated(group=group))
    expressed = f"expressed:by=group,min_count={least}"
    assert rows_after(dataset, expressed) == np.flatnonzero(expected["keep"]).tolist()
    assert rows_after(dataset, "expressed") == np.flatnonzero(expected["ungrouped"]).tolist()
    assert_allclose(values_after(dataset, expressed, "log-cpm"), expected["kept"], rtol=0, atol=1e-9)
    assert_allclose(values_after(dataset, "log-cpm"), expected["whole"], rtol=0, atol=1e-9)
    plain = values_after(dataset, "log-cpm:normalize=none,prior_count=0.5")
    assert_allclose(plain, expected["plain"], rtol=0, atol=1e-9)


@pytest.mark.r
@pytest.mark.parametrize(("arrays", "depth", "least"), [(7, 2, 10), (25, 2, 5), (4, -3, 1)])
def test_filter_and_log_cpm_agree_with_edger(arrays, depth, least):
    check_against_edger(random_counts(3000, arrays, depth=depth), least)


@pytest.mark.r
def test_mostly_empty_libraries_agree_with_edger():
    counts = random_counts(2000, 20) * (np.random.default_rng(1).random((2000, 20)) < 0.15)
    counts[:30] = random_counts(30, 20, depth=5)
    check_against_edger(counts, 1)


def test_library_sizes_outlast_filters_reordering_and_storage(tmp_path):
    dataset = dataset_of(random_counts(300, 4), Scale.COUNT)
    save_dataset(select(dataset, "genes:names=g1|g5", "arrays:names=a3|a2|a1|a0").dataset, tmp_path / "kept")
    early = values_after(load_dataset(tmp_path / "kept"), "log-cpm:normalize=none")
    assert_allclose(early, values_after(dataset, "log-cpm:normalize=none")[[1, 5], ::-1])


def test_a_missing_count_stays_missing_and_barely_moves_the_rest():
    counts = random_counts(1000, 4) + 20
    whole = values_after(dataset_of(counts, Scale.COUNT), "log-cpm")
    counts[3, 1] = whole[3, 1] = np.nan
    assert_allclose(values_after(dataset_of(counts, Scale.COUNT), "log-cpm"), whole, atol=0.01)


@pytest.mark.parametrize(
    ("values", "scale", "message"),
    [
        ([[1, -2]], Scale.COUNT, "negative"),
        ([[7.2, 8.1]], Scale.LOG_INTENSITY, "scale here is log intensity"),
        ([[5, 0], [6, 0]], Scale.COUNT, "no reads in “a1”"),
    ],
)
def test_what_cannot_be_counts_is_refused(values, scale, message):
    with pytest.raises(InputError, match=message):
        select(dataset_of(values, scale), "log-cpm")


def test_counts_under_a_wrongly_inferred_scale_are_used_with_a_note():
    assert (
        "treated as counts" in select(dataset_of(random_counts(300, 3), Scale.INTENSITY), "log-cpm").notes[0]
    )
