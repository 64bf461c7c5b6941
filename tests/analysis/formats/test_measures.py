"""Telling the samples from their other measures, and from numbers that describe genes."""

import re

import numpy as np
import pytest

from analysis.formats.report import ReadError
from tests.analysis.formats.test_columns import ROWS, table

RNG = np.random.default_rng(2)
LEVELS = 2 ** RNG.normal(8, 2, ROWS)
COUNTS = {name: RNG.poisson(LEVELS * 2 ** RNG.normal(0, 0.3, ROWS)) for name in ("a1", "a2", "b1", "b2")}


def named(pattern, factor=1):
    return {pattern.format(name): cells * factor for name, cells in COUNTS.items()}


@pytest.mark.parametrize(
    ("kept", "others"),
    [
        ("{}_count", ["{}_fpkm", "{}_count_variance"]),
        ("{}_FPKM", ["{}_conf_lo", "{}_conf_hi"]),
        ("LFQ intensity {}", ["Peptides {}", "Intensity {}", "MS/MS count {}"]),
        ("{}.AVG_Signal", ["{}.BEAD_STDERR", "{}.Avg_NBEADS"]),
        ("{} MaxLFQ Intensity", ["{} Intensity", "{} Spectral Count"]),
        ("{} Razor Intensity", ["{} Total Intensity", "{} Unique Intensity", "{} Razor Spectral Count"]),
        ("Abundances (Normalized): {}", ["Abundance: {}", "Abundances Count: {}"]),
        ("{}.raw.PG.Quantity", ["{}.raw.PG.NrOfPrecursorsIdentified"]),
        ("{}.AVG_Beta", ["{}.Signal_A", "{}.Signal_B"]),
        ("{}_gProcessedSignal", ["{}_gIsWellAboveBG"]),
        ("{} Ct", ["{} dCt", "{} ddCt", "{} RQ"]),
        ("{}_Cq", ["{}_ΔCq"]),
        ("{} delta Ct", ["{} delta delta Ct", "{} RQ"]),
        ("{}", ["{}_zscore"]),
        ("{}", ["norm.{}"]),
        ("mean {}", ["sd {}"]),
    ],
)
def test_of_several_measures_for_each_sample_one_is_taken(reading, kept, others):
    columns = {name: cells for other in others for name, cells in named(other, 2).items()} | named(kept)
    assert reading(table(columns)).dataset.arrays.ids == list(named(kept))


@pytest.mark.parametrize(
    "names",
    [
        ["norm_1", "norm_2", "tumour_1", "tumour_2"],
        ["norm liver", "norm lung", "tumour liver", "tumour lung"],
        ["signal 1", "signal 2", "control 1", "control 2"],
        ["wt_count", "ko_count", "wt_drug_count", "ko_drug_count"],
        ["wt_count", "ko_count", "wt_count.1", "ko_count.1"],
        ["control", "t1", "t2", "t3"],
        ["norm", "signal", "tumour", "blank"],
        ["wt_CT", "ko_CT", "wt_LPS", "ko_LPS"],
        ["wt C Ct", "wt D Ct", "ko C Ct", "ko D Ct"],
        ["wt_CT", "ko_CT", "wt_DCT", "ko_DCT"],
        ["T.1", "T.2", "Res.1", "Res.2"],
        ["Value", "Count"],
        ["Norm", "Signal"],
        ["Signal", "Count", "Tumour"],
        ["wt_RPM", "ko_RPM", "wt_1g", "ko_1g"],
    ],
)
def test_samples_that_only_sound_like_measures_all_stay(reading, names):
    assert reading(table(dict(zip(names, COUNTS.values(), strict=False)))).dataset.arrays.ids == names


@pytest.mark.parametrize(
    "extra",
    [RNG.integers(100, 900, ROWS), sum(COUNTS.values()), (COUNTS["a1"] + COUNTS["a2"]) / 2],
    ids=["length", "sum", "group mean"],
)
def test_an_oddly_named_column_amid_the_samples_is_judged_by_its_numbers(reading, extra):
    columns = list(COUNTS.items())
    result = reading(table(dict([*columns[:2], ("mystery", extra), *columns[2:]])))
    assert result.dataset.arrays.ids == list(COUNTS)
    assert "mystery" in result.report.notes[0]


def test_a_failed_library_with_a_samples_name_stays(reading):
    assert reading(table(COUNTS | {"b3": RNG.integers(100, 900, ROWS)})).dataset.shape == (ROWS, 5)


@pytest.mark.parametrize("name", ["GC", "MW", "pos", "ID", "patient1_FC"])
def test_a_sample_that_is_named_like_a_property_is_known_by_its_values(reading, name):
    sample = RNG.poisson(LEVELS * 2 ** RNG.normal(0, 0.3, ROWS))
    assert reading(table({name: sample} | COUNTS)).dataset.arrays.ids == [name, *COUNTS]
    assert reading(table({name: RNG.permutation(sample)} | COUNTS)).dataset.arrays.ids == [*COUNTS]


def test_among_log_ratios_initials_are_a_sample_but_a_fold_change_and_gc_content_are_not(reading):
    ratios = {name: RNG.normal(0, 1, ROWS).round(2) for name in ("AB", "MW", "JK", "FC")}
    dataset = reading(table(ratios | {"GC": RNG.normal(0.45, 0.07, ROWS).round(2)})).dataset
    assert dataset.arrays.ids == ["AB", "MW", "JK"]


@pytest.mark.parametrize("pattern", ["{} SE", "{}.Detection", "log2_{}"])
def test_a_further_measure_beside_each_sample_is_no_sample(reading, pattern):
    beside = {pattern.format(name): RNG.random(ROWS).round(3) for name in COUNTS}
    assert reading(table(COUNTS | beside)).dataset.arrays.ids == [*COUNTS]


def test_samples_on_a_diet_called_sd_are_no_error_bars(reading):
    assert len(reading(table(COUNTS | named("{} SD"))).dataset.arrays) == 8


@pytest.mark.parametrize(
    "heading", ["Length (aa)", "Size (nt)", "totalExonLength", "Copies", "rowSums", "Max Count"]
)
def test_further_properties_of_genes_are_known_by_their_headings(reading, heading):
    tissues = dict(zip(["liver", "lung", "gut", "skin"], COUNTS.values(), strict=True))
    assert reading(table({heading: RNG.integers(1, 900, ROWS)} | tissues)).dataset.arrays.ids == [*tissues]


def test_tcgas_second_row_of_headings_tells_the_measures_apart(reading):
    lines = ["Hybridization REF,A,A,B,B", "miRNA_ID" + ",read_count,reads_per_million_miRNA_mapped" * 2]
    dataset = reading("\n".join([*lines, "let-7a,10,1.5,30,2.5", "let-7b,20,3.5,40,4.5"])).dataset
    assert dataset.values.tolist() == [[10, 30], [20, 40]]


def measured(corner, measures):
    """Two samples, whose nth measure is n.1 and n.2 in the first row."""
    cells = [(sample, name, f"{n}.{sample}") for sample in (1, 2) for n, name in enumerate(measures)]
    samples, names, values = ("\t".join(map(str, row)) for row in zip(*cells, strict=True))
    upper = re.sub(r"\d", r"slide\g<0>", samples)
    return f"{corner and 'Scan REF'}\t{upper}\n{corner or 'Gene'}\t{names}\nACTB\t{values}\nMYC\t{values}\n"


@pytest.mark.parametrize(
    ("corner", "measures"),
    [
        ("", ["Log10(Intensity)", "Log10(ratio)", "P-value"]),
        ("", ["Cy3", "Ratio", "Cy5"]),
        ("Reporter REF", ["SMD:RAT2N_MEAN", "SMD:LOG_RAT2N_MEAN", "SMD:CORR", "SMD:LOG_RAT2N_MEDIAN"]),
        ("Reporter REF", ["FE:gProcessedSignal", "FE:LogRatio", "FE:PValueLogRatio", "FE:rProcessedSignal"]),
        ("Reporter REF", ["GenePix:F635 Median", "GenePix:Ratio of Medians (635/532)", "GenePix:Flags"]),
        ("Reporter REF", ["GEO:CH1_MEAN", "GEO:VALUE", "GEO:PRE_VALUE"]),
    ],
)
def test_of_a_two_colour_arrays_measures_the_ratio_is_taken(reading, corner, measures):
    assert reading(measured(corner, measures)).dataset.values[0].tolist() == [1.1, 1.2]


def test_ratios_beside_the_samples_that_they_compare_do_not_replace_them(reading):
    names = [f"{strain} {what}" for strain in ("wt", "ko") for what in ("0h", "2h", "log ratio")]
    assert set(names[:2]) < set(reading(table(dict.fromkeys(names, LEVELS))).dataset.arrays.ids)


def test_of_unknown_measures_in_mage_tab_the_user_chooses_one(reading):
    text = measured("Reporter REF", ["Lab:M", "Lab:Mnorm"])
    with pytest.raises(ReadError, match="measures “Lab:M”, “Lab:Mnorm”") as refusal:
        reading(text)
    assert len(refusal.value.report.columns) == 5
    assert reading(text, array_columns=["Lab:Mnorm"]).dataset.values[0].tolist() == [1.1, 1.2]


@pytest.mark.parametrize("whole", [1, 100])
def test_shares_of_a_whole_are_not_taken_for_logs(reading, whole):
    shares = {name: (whole * counts / counts.sum()).round(6) for name, counts in COUNTS.items()}
    assert reading(table(shares)).dataset.scale.value == "ratio"


def m_value():
    return RNG.normal(0, 0.7, ROWS).round(3)


def a_value():
    return (np.log2(LEVELS) + RNG.normal(0, 0.3, ROWS)).round(3)


@pytest.mark.parametrize("samples", [["s1", "s2", "s3"], ["A", "M", "F"], ["1"]])
@pytest.mark.parametrize(
    ("m", "a"), [("{} M", "{} A"), ("M.{}", "A.{}"), ("maM.{}", "maA.{}"), ("{} M-value", "{} A-value")]
)
def test_of_a_two_colour_arrays_m_and_a_the_log_ratio_is_taken(reading, samples, m, a):
    ratios = {m.format(sample): m_value() for sample in samples}
    result = reading(table(ratios | {a.format(sample): a_value() for sample in samples}))
    assert (result.dataset.arrays.ids, result.dataset.scale.value) == ([*ratios], "log-ratio")
    assert a.format(samples[0]) in result.report.notes[0]


def test_weights_go_with_the_a_values_but_an_array_that_lacks_its_a_stays(reading):
    columns = {"s1": m_value(), "A.s1": a_value(), "weights.s1": RNG.random(ROWS).round(2), "s2": m_value()}
    assert reading(table(columns)).dataset.arrays.ids == ["s1", "s2"]


@pytest.mark.parametrize("values", [m_value, a_value, lambda: RNG.poisson(LEVELS)])
@pytest.mark.parametrize("names", [["A", "B", "M", "F"], ["wt A", "wt M", "ko A", "ko M"], ["M1", "A1"]])
def test_samples_that_are_merely_called_m_and_a_all_stay(reading, names, values):
    assert reading(table({name: values() for name in names})).dataset.arrays.ids == names


@pytest.mark.parametrize(
    "names",
    [
        ["COUNT", "TPM"],
        ["TPM", "FPKM", "coverage"],
        ["read_count", "reads_per_million_miRNA_mapped"],
    ],
)
def test_of_one_samples_measures_one_is_taken(reading, names):
    assert reading(table(dict.fromkeys(names[::-1], COUNTS["a1"]))).dataset.arrays.ids == names[:1]


def test_a_long_table_with_two_measures_is_laid_out_by_the_better(reading):
    rows = [f"g{gene},s{sample},0.5,{gene}{sample}" for gene in (1, 2) for sample in (1, 2)]
    dataset = reading("\n".join(["gene,sample,tpm,count", *rows])).dataset
    assert (dataset.arrays.ids, dataset.values.tolist()) == (["s1", "s2"], [[11, 12], [21, 22]])


@pytest.mark.parametrize("ids", [("ACTB", "MYC"), ("101", "102")])
@pytest.mark.parametrize("measures", [["log ratio"], ["log ratio", "p value"], ["count", "Lab:score"]])
def test_a_mage_tab_matrix_reads_alike_with_its_ids_last(reading, ids, measures):
    text = measured("Reporter REF", measures).replace("ACTB", ids[0]).replace("MYC", ids[1])
    turned = "\n".join("\t".join(line.split("\t", 1)[::-1]) for line in text.splitlines())
    first, last = reading(text).dataset, reading(turned).dataset
    assert (last.genes.ids, last.values[0].tolist()) == ([*ids], [0.1, 0.2])
    for own, model in ((last.genes, first.genes), (last.arrays, first.arrays)):
        assert (own.title, own.ids, own.annotations) == (model.title, model.ids, model.annotations)


@pytest.mark.parametrize("values", [m_value, a_value, lambda: RNG.poisson(2 ** a_value())])
def test_samples_called_total_and_sd_are_known_by_their_values(reading, values):
    names = ["Total", "Nuclear", "Polysome", "HFD", "SD"]
    assert reading(table({name: values() for name in names})).dataset.arrays.ids == names


@pytest.mark.parametrize("count", [2, 3, 8])
@pytest.mark.parametrize(
    "values", [m_value, a_value, lambda: (LEVELS * 2 ** RNG.normal(0, 2, ROWS)).round(2)]
)
def test_a_true_total_and_sd_are_no_samples(reading, values, count):
    samples = {f"s{number}": values() for number in range(count)}
    rows = np.array([*samples.values()])
    summaries = {"Total": rows.sum(axis=0).round(3), "SD": rows.std(axis=0, ddof=1).round(3)}
    assert reading(table(samples | summaries)).dataset.arrays.ids == [*samples]


@pytest.mark.parametrize(("names", "ratio"), [(["A", "B", "C"], "M"), (["wt", "ko", "het"], "ko M")])
def test_an_m_that_compares_the_samples_displaces_none_of_them(reading, names, ratio):
    columns = {name: a_value() for name in names} | {ratio: m_value()}
    assert reading(table(columns)).dataset.arrays.ids == names


def test_samples_called_pct_are_not_seurats_shares(reading):
    samples = dict(zip(["C_1", "C_2", "PCT_1", "PCT_2"], COUNTS.values(), strict=True))
    assert reading(table(samples | {"pvalue": RNG.random(ROWS).round(3)})).dataset.arrays.ids == [*samples]


@pytest.mark.parametrize("contrasts", [[""], [".KOvsWT", ".HETvsWT"]])
@pytest.mark.parametrize(("level", "verdict"), [("A", "Res"), ("AveExpr", "Results")])
def test_of_limmas_fit_the_coefficients_are_taken(reading, contrasts, level, verdict):
    names = [kind + contrast for kind in ("Coef", "t", "p.value") for contrast in contrasts]
    names += ["F", "F.p.value", *(verdict + contrast for contrast in contrasts)]
    result = reading(table({level: a_value()} | {name: m_value() for name in names}))
    assert result.dataset.arrays.ids == names[: len(contrasts)]


def test_a_long_qpcr_table_is_laid_out_by_its_ct(reading):
    cycles, derived = a_value() + 15, m_value()
    rows = [f"g{n // 2},s{n % 2},{cycles[n]},{derived[n]},{2 ** -derived[n]}" for n in range(40)]
    dataset = reading("\n".join(["gene,sample,Ct,dCt,RQ", *rows])).dataset
    assert dataset.values.ravel().tolist() == cycles[:40].tolist()


def test_m_is_told_from_a_despite_typographic_minus_signs(reading):
    text = table({"M": m_value(), "A": a_value()}).replace("-", "\N{MINUS SIGN}")
    assert reading(text).dataset.arrays.ids == ["M"]
