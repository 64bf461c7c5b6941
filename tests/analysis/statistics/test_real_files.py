from dataclasses import replace

import numpy as np
import pytest

from analysis import read
from analysis.sheets import attach, read_sheet
from analysis.statistics.comparison import compare
from analysis.statistics.options import CompareParams
from bench.statistics import dream4_area, our_scores
from concolor.main import main
from tests.analysis.statistics.experiments import numbers, read_table
from tests.r import run_r

pytestmark = pytest.mark.real_data


def test_bcr_abl_against_neg_gives_limmas_answer_and_a_warning_about_lineage(real_data, tmp_path, capsys):
    stem = real_data / "matrices" / "ALL_12625x128"
    design = ["--by", "mol.biol", "--baseline", "NEG", "--experiment", "BCR/ABL"]
    main(
        ["compare", f"{stem}.tsv.gz", "-o", str(tmp_path / "r"), "--samples", f"{stem}.samples.tsv", *design]
    )
    rows = read_table(tmp_path / "r" / "genes.tsv")
    best = rows[numbers(rows, "p").argmin()]
    assert (len(rows), (numbers(rows, "q") < 0.05).sum(), best["gene"]) == (12_625, 764, "40202_at")
    assert float(best["t"]) == pytest.approx(9.578689, abs=1e-6)
    assert "“BT” is unbalanced" in capsys.readouterr().err


def test_golubs_negative_intensities_give_a_finite_fold_change_for_every_gene(real_data):
    dataset = read(real_data / "genepattern" / "all_aml_train.res")
    findings = compare(
        dataset, CompareParams(baseline=dataset.arrays.ids[:27], experiment=dataset.arrays.ids[27:])
    )
    assert dataset.values.min() < 0
    assert np.isfinite(findings.columns["log2_fold_change"]).sum() == len(dataset.genes)
    assert findings.tested.all()


@pytest.mark.r
def test_airway_paired_by_cell_line_matches_voom(real_data):
    dataset = read(real_data / "counts" / "airway_counts_writecsv.csv")
    arrays = attach(dataset.arrays, read_sheet(real_data / "counts" / "airway_samples.tsv")).axis
    params = CompareParams(by="treatment", baseline="untreated", experiment="dexamethasone", pair="cell_line")
    columns = compare(replace(dataset, arrays=arrays), params).columns
    script = """suppressMessages(library(edgeR))
    design <- model.matrix(~ factor(line) + treated)
    x <- DGEList(x)
    fit <- eBayes(lmFit(voom(calcNormFactors(x[filterByExpr(x, group = treated), ]), design), design))
    give(t = fit$t[, "treated"], p = fit$p.value[, "treated"],
         log2_fold_change = fit$coefficients[, "treated"])"""
    line = np.unique(arrays.annotations["cell_line"], return_inverse=True)[1]
    treated = np.array(arrays.annotations["treatment"]) != "untreated"
    for name, expected in run_r(script, x=dataset.values, line=line, treated=treated).items():
        np.testing.assert_allclose(columns[name], expected, rtol=1e-6, err_msg=name)


@pytest.mark.parametrize(("genes", "least"), [(10, 0.50), (100, 1.25 * 0.165)])
def test_dream4_networks_are_found_better_than_by_a_lagged_forest(real_data, genes, least):
    assert dream4_area(our_scores, real_data / "truth", genes) >= least
