"""Which columns are taken as arrays, and on which scale."""

import numpy as np
import pytest

from analysis.formats.report import ReadError
from analysis.formats.scales import infer_scale
from analysis.scale import Scale

RNG = np.random.default_rng(0)
ROWS = 300
LOGS = {name: RNG.normal(8, 2, ROWS).round(3) for name in ("s1", "s2", "s3", "s4")}
COUNTS = {name: RNG.negative_binomial(0.4, 0.004, ROWS) for name in ("s1", "s2", "s3", "s4")}


def table(columns):
    rows = zip((f"G{i}" for i in range(ROWS)), *columns.values(), strict=True)
    return "\n".join("\t".join(map(str, row)) for row in [("gene", *columns), *rows])


@pytest.mark.parametrize(
    "names",
    [
        ["logFC", "AveExpr", "t", "P.Value", "adj.P.Val", "B"],
        ["baseMean", "log2FoldChange", "lfcSE", "stat", "pvalue", "padj"],
        ["logFC", "logCPM", "F", "PValue", "FDR"],
        ["p_val", "avg_log2FC", "pct.1", "pct.2", "p_val_adj"],
        ["qval", "var_obs", "tech_var", "smooth_sigma_sq"],
        ["Entrez_Gene_Id", "chr", "start", "end", "gene_length", "Spot"],
        ["Fold change (KO vs WT)", "q-value", "mean WT"],
    ],
)
def test_statistics_and_positions_are_set_aside_by_name(reading, names):
    result = reading(table(COUNTS | dict.fromkeys(names, COUNTS["s1"])))
    assert result.dataset.arrays.ids == list(COUNTS)
    assert list(result.dataset.genes.annotations) == names
    assert names[0] in result.report.notes[0]


@pytest.mark.parametrize(
    ("samples", "extra"),
    [
        (LOGS, RNG.permutation(100_000)[:ROWS] + 1),
        (COUNTS, RNG.permutation(1_000_000)[:ROWS] + 1000),
        (COUNTS, np.arange(ROWS) + 1),
        (LOGS, RNG.random(ROWS).round(4)),
        (LOGS, RNG.normal(size=ROWS).round(4)),
    ],
)
def test_numbers_unlike_the_samples_are_set_aside_whatever_their_name(reading, samples, extra):
    for columns in ({"mystery": extra} | samples, samples | {"mystery": extra}):
        assert reading(table(columns)).dataset.arrays.ids == list(samples)


@pytest.mark.parametrize(
    "names",
    [
        ["0", "15", "30", "60"],
        ["A", "B", "C", "F"],
        ["Start", "Mid", "Late", "End"],
        ["logFC 1h", "logFC 2h", "logFC 4h", "logFC 8h"],
        ["P1", "T1", "FC1", "ID4"],
    ],
)
def test_samples_with_awkward_names_stay_arrays(reading, names):
    assert reading(table(dict(zip(names, LOGS.values(), strict=True)))).dataset.arrays.ids == names


def test_a_much_deeper_library_stays_an_array(reading):
    assert reading(table(COUNTS | {"deep": COUNTS["s1"] * 40})).dataset.shape == (ROWS, 5)


def test_a_table_of_test_results_alone_is_refused(reading):
    with pytest.raises(ReadError, match="has no samples"):
        reading(table(dict.fromkeys(["baseMean", "log2FoldChange", "stat", "padj"], LOGS["s1"])))


def test_columns_are_corrected_by_name_or_position(reading):
    text = "n,symbol,x,x,length\n9,ACTB,1,2,3\n8,TP53,4,5,6\n"
    dataset = reading(text, id_column="Symbol", array_columns=["@4-5"], annotation_columns=[3]).dataset
    assert (dataset.genes.ids, dataset.arrays.ids) == (["ACTB", "TP53"], ["x", "length"])
    assert dataset.genes.annotations == {"x": ["1", "4"]}
    with pytest.raises(ReadError, match="names 2 columns"):
        reading(text, id_column="x")
    with pytest.raises(ReadError, match="no column “y”"):
        reading(text, array_columns=["y"])


def simulated():
    rng = np.random.default_rng(1)
    level = rng.normal(3, 3.5, (8000, 1))
    counts = rng.poisson(2 ** (level + 3 + rng.normal(0, 0.4, (8000, 6)))).astype(float)
    cpm = counts / counts.sum(axis=0) * 1e6
    noise = rng.normal(size=counts.shape)
    logs = 8 + level / 2 + noise / 3
    return {
        "counts": (counts, Scale.COUNT),
        "estimated counts": (counts * np.where(noise > 0.5, 1.013, 1), Scale.COUNT),
        "normalised counts": (counts * 1.13, Scale.COUNT),
        "TPM": (cpm, Scale.TPM),
        "FPKM": (cpm / 2.7, Scale.TPM),
        "log TPM": (np.log2(cpm + 1), Scale.LOG_INTENSITY),
        "log-CPM": (np.log2(cpm + 0.05), Scale.LOG_INTENSITY),
        "VST or RMA": (logs, Scale.LOG_INTENSITY),
        "MAS5": (2**logs, Scale.INTENSITY),
        "MAS4": ((2**logs - 100).round(), Scale.INTENSITY),
        "z-scores": ((noise - noise.mean(1, keepdims=True)) / noise.std(1, keepdims=True), Scale.LOG_RATIO),
        "log ratios": (noise + level / 8, Scale.LOG_RATIO),
        "ratios": (2**noise, Scale.RATIO),
    }


@pytest.mark.parametrize(("kind", "case"), simulated().items())
def test_the_scale_is_recognised(kind, case):
    inference = infer_scale(case[0], ["gene"])
    assert (inference.scale, inference.centered) == (case[1], kind == "z-scores")


def test_a_chosen_scale_goes_first(reading):
    assert reading(table(COUNTS), scale="intensity").dataset.scale is Scale.INTENSITY
