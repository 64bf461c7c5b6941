"""How a paper would tell each method. The numbers are read from the finished result, not worked out anew."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from analysis.methods.enrich import VIEW_FILE
from analysis.partitions.options import USUAL_STEPS
from analysis.provenance.record import Record
from analysis.provenance.step_wording import TMM, joined, number, step_clause
from analysis.selection import Recipe
from analysis.statistics.stored import load_numbers
from analysis.wording import counted, quoted

Sentences = Iterator[str]

_CORRELATIONS = {
    "pearson": "Pearson correlation",
    "uncentered": "uncentered correlation",
    "abs-pearson": "absolute Pearson correlation",
    "abs-uncentered": "absolute uncentered correlation",
    "spearman": "Spearman rank correlation",
    "kendall": "Kendall rank correlation",
}
_DISTANCES = {name: f"one minus the {words} as the distance" for name, words in _CORRELATIONS.items()} | {
    "euclidean": "Euclidean distance",
    "manhattan": "Manhattan distance",
    "mean-square": "the mean squared difference as the distance",
}
_LINKAGES = {
    "ward": "Ward's linkage (Ward 1963)",
    "divisive": "divisive analysis (DIANA; Kaufman and Rousseeuw 1990)",
}
_PARTITIONS = "view/partitions.json"
_FDR = "adjusted for the false discovery rate (Benjamini and Hochberg 1995)"
_MODERATED = "with empirical Bayes moderation of the variances, as in limma (Smyth 2004)"


@dataclass(frozen=True)
class Result:
    record: Record
    folder: Path

    @cached_property
    def findings(self) -> dict[str, Any]:
        return self.view(VIEW_FILE)

    def view(self, name: str) -> dict[str, Any]:
        return json.loads((self.folder / name).read_bytes())

    def noted(self, start: str) -> re.Match[str] | None:
        """The first note that starts with this pattern. Each needs a test that brings its note about."""
        return next(filter(None, (re.match(start, note) for note in self.record.notes)), None)


def _linkage(name: str) -> str:
    return _LINKAGES.get(name, f"{name} linkage")


def _overlap(asked: int | None, rows: str, result: Result, sentence: str) -> Sentences:
    """The least overlap is told if it was asked for, or if the usual one made a difference."""
    noted = result.noted(rf"{rows.capitalize()} (?:with|that share) .*fewer than ([\d,]+) ")
    if least := int(noted[1].replace(",", "")) if noted else asked:
        yield sentence.format(rows.capitalize(), f"fewer than {counted(least, 'value')}")


def _cluster(params: Any, result: Result) -> Sentences:
    trees = {"genes": ".gtr", "arrays": ".atr"}
    sides = [side for side, end in trees.items() if any(f.endswith(end) for f in result.record.files)]
    if not sides:
        yield "The values were drawn as a heatmap, without clustering."
        return
    distances = {side: _DISTANCES[getattr(params, side)] for side in sides}
    used = [*distances.values()][:1]
    if len({*distances.values()}) > 1:
        used = [f"{distance} for {side}" for side, distance in distances.items()]
    yield (
        f"{joined(sides).capitalize()} were clustered hierarchically (Eisen et al. 1998) by "
        f"{_linkage(params.linkage)}, using {joined(used)}, over the values present in both profiles."
    )
    for side in sides:
        asked = params.min_overlap if side == "genes" else None
        yield from _overlap(asked, side, result, "{} that shared {} were treated as unrelated.")
    if params.order == "optimal":
        yield "Leaves were put in optimal order (Bar-Joseph et al. 2001)."
    scores = {
        "genes": "each gene cluster by its mean Jaccard overlap with the closest resampled one (Hennig 2007)",
        "arrays": "each branch of the array tree by how often it recurred (Felsenstein 1985)",
    }
    scored = [scores[side] for side in sides if not result.noted(f"The {side} have no bootstrap")]
    if params.bootstrap and scored:
        rounds = f"{counted(params.bootstrap, 'bootstrap round')} (seed {params.seed})"
        yield f"Support was assessed in {rounds}, scoring {joined(scored)}."


def _after_partitioning(params: Any, result: Result) -> Sentences:
    if gap := result.view(_PARTITIONS)["gap"]:
        yield (
            f"The gap statistic (Tibshirani et al. 2001), with {params.references} reference datasets and "
            f"up to {len(gap['gaps'])} clusters, gave {gap['best']} as the number of clusters"
            f"{', though the gap was still rising there' * bool(gap['rising'])}."
        )
    yield from _overlap(params.min_overlap, params.axis, result, "{} with {} did not shape the centres.")
    if params.stability_runs:
        runs = counted(params.stability_runs, "further run")
        yield f"Stability was measured as the Jaccard overlap (Hennig 2007) with {runs} from other seeds."
    yield f"Each partition was then clustered hierarchically by {_linkage(params.linkage)}."


def _kmeans(params: Any, result: Result) -> Sentences:
    found = result.view(_PARTITIONS)
    best = f"keeping the best of {counted(params.starts, 'k-means++ start')}"
    start = f"{best} (Arthur and Vassilvitskii 2007; seed {params.seed})"
    yield (
        f"{params.axis.capitalize()} were divided into {counted(len(found['partitions']), 'cluster')} by "
        f"k-means (Lloyd 1982), using {_DISTANCES[params.metric]} and "
        f"{'starting from given centroids' if params.centroids else start}."
    )
    yield from _after_partitioning(params, result)


def _som(params: Any, result: Result) -> Sentences:
    found, is_genecluster = result.view(_PARTITIONS), params.schedule == "genecluster"
    steps = params.steps or USUAL_STEPS[params.schedule]
    schedule = " on the schedule of GeneCluster (Tamayo et al. 1999)" * is_genecluster
    yield (
        f"{params.axis.capitalize()} were partitioned by a self-organizing map (Kohonen 1982) of "
        f"{' × '.join(map(str, found['grid']))} nodes, trained for {counted(steps, 'step')}{schedule} from "
        f"seed {params.seed}, using {_DISTANCES[params.metric]}."
    )
    yield from _after_partitioning(params, result)


def _correlate(params: Any, result: Result) -> Sentences:
    queries = ["each gene"] * params.all_genes + ["a given profile"] * (params.profile is not None)
    queries += [quoted(params.gene)] if params.gene is not None else []
    strength = params.least_strength
    bound = {(1,): f"r > {strength:g}", (-1,): f"r < {0 - strength:g}"}.get(
        params.signs, f"|r| > {strength:g}"
    )
    yield (
        f"For {joined(queries, 'and for')}, other genes were ranked by their "
        f"{_CORRELATIONS[params.signed_metric]} with it over the values present in both, and up to "
        f"{params.limit:,} with {bound} were reported."
    )
    yield from _overlap(params.min_overlap, "genes", result, "{} that shared {} were not compared.")


def _pca(params: Any, result: Result) -> Sentences:
    found = result.view("view/components.json")
    yield (
        f"Principal components of {counted(len(found['arrays']), 'array')} were computed, with genes "
        "centered but not scaled, from the Euclidean distances between arrays over the values present in "
        "both (Gower 1966)."
    )
    shares = [f"{share:.1%}" for share in found["shares"][:2]]
    first = "two components" if shares[1:] else "component"
    yield f"The first {first} explained {joined(shares)} of the variance."


def _logging(result: Result, voom: bool = True) -> Sentences:
    """What a model did itself to values that were not logs."""
    for step in Recipe.from_json(result.findings["clustering"]).steps:
        if step.name in ("clip", "log2"):
            yield f"{step_clause(step)}."
        elif step.name == "log-cpm":
            sizes = f"library sizes were normalised by {TMM}, " * bool(result.noted("The counts .* TMM"))
            yield (
                "Weakly expressed genes were removed by the rule of edgeR's filterByExpr (Chen et al. 2016), "
                f"{sizes}and counts were converted to log2 counts per million"
                f"{' with the precision weights of voom (Law et al. 2014)' * voom}."
            )


def _tested(result: Result) -> dict[str, np.ndarray]:
    return dict(zip(result.findings["numbers"], load_numbers(result.folder), strict=True))


def _discoveries(columns: dict[str, np.ndarray]) -> Sentences:
    found = {name: np.count_nonzero(columns[name] < 0.05) for name in ("q", "q_exact") if name in columns}
    tested = counted(len(columns["q"]), "gene")
    yield f"P-values were {_FDR}; of {tested} tested, {found['q']:,} had q < 0.05."
    if "q_exact" in found:
        yield f"With an F-statistic that allows exactly for missing values, {found['q_exact']:,} did."


def _groups(result: Result) -> list[str]:
    sized = zip(result.findings["groups"], result.findings["sizes"], strict=True)
    return [f"{quoted(name)} (n = {size:,})" for name, size in sized]


def _compare(params: Any, result: Result) -> Sentences:
    yield from _logging(result)
    (baseline, *others), columns = _groups(result), _tested(result)
    compared = f"{joined(others)} {'were' if others[1:] else 'was'} compared with {baseline}"
    if params.subset:
        shared = joined([*map(quoted, params.subset)])
        yield f"Only arrays whose {shared} occurred in every group were used."
    if np.isnan(columns["p"]).all():
        yield f"The group {compared} by fold change alone: without replicates there was no test."
        return
    terms = [f"pairing by {quoted(params.pair)}"] if params.pair else []
    terms += [f"adjustment for {joined([*map(quoted, params.batch)])}"] if params.batch else []
    yield (
        f"The group{'s' * bool(others[1:])} {compared} in a linear model for each gene"
        f"{f' that included {joined(terms)}' * bool(terms)}, by {'an F' if others[1:] else 'a t'}-test "
        f"{_MODERATED}."
    )
    yield from _discoveries(columns)


def _timecourse(params: Any, result: Result) -> Sentences:
    yield from _logging(result)
    found = result.findings
    df = len(found["curves"][0]["terms"][0]) // len(found["groups"]) - 1
    spline = f"a natural cubic spline of time with {counted(df, 'degree')} of freedom"
    design = f"{counted(len(found['times']), 'array')} at {len({*found['times']}):,} times"
    if params.by:
        yield (
            f"Each gene was regressed on group, {spline}, and their interaction, over {design} in the groups "
            f"{joined(_groups(result))}. The interaction was tested by an F-test {_MODERATED}."
        )
    else:
        yield (
            f"Each gene was regressed on {spline}, over {design}. Change over time was tested by an F-test "
            f"{_MODERATED}."
        )
    yield from _discoveries(_tested(result))


def _network(params: Any, result: Result) -> Sentences:
    yield from _logging(result, voom=False)
    found = result.findings
    nodes = counted(sum(found["sizes"]), "gene")
    if params.clusters or params.modules:
        kind = f"by {quoted(params.modules)}" if params.modules else "cut from a Ward tree of correlations"
        nodes = f"{len(found['nodes']):,} modules of {nodes} ({kind}; each the mean of its genes' z-scores)"
    if result.noted("Arrays at one time were averaged"):
        yield "Arrays taken at the same time were averaged."
    if result.noted("Filled .* from nearby times"):
        yield "Missing values were interpolated linearly in time."
    if power := result.noted("Values were raised to the power .*"):
        yield power[0]
    steps = result.noted(r"Learnt( from .*)\.")
    yield (
        f"A linear dynamic Bayesian network, in the style of Ong et al. 2002, was learnt for {nodes}"
        f"{steps[1] if steps else ''}. Each node was regressed on its own past and on a few regulators "
        "under a g-prior (Zellner 1986), and edges were scored by their posterior probability, estimated by "
        f"Gibbs sampling (seed {params.seed})."
    )


def _drawing(result: Result, having: str) -> str:
    found = result.findings
    whole = "" if "background" in result.record.inputs else "all "
    return (
        f"{counted(len(found['symbols']), 'distinct gene')} of the list with {having}, against a background "
        f"of {whole}{found['background_size']:,} such genes"
    )


def _references(result: Result) -> str:
    versions = [f"the {role.lower()} from {version}" for role, version in result.findings["versions"].items()]
    return f"The analysis took {joined(versions)}."


def _enrich(params: Any, result: Result) -> Sentences:
    found = result.findings
    sizes = [f"at least {params.min_size:,}"] if params.min_size > 1 else []
    sizes += [f"at most {params.max_size:,}"] if params.max_size else []
    which = f" of {quoted(params.source)}" if params.source else ""
    which += f" with {joined(sizes)} background genes" * bool(sizes)
    yield (
        f"Terms{which} were tested for over-representation among {_drawing(result, 'annotations')}, by the "
        "one-sided hypergeometric test."
    )
    if any(term["background_size"] < found["background_size"] for term in found["terms"]):
        yield "Each kind of term was tested only among the genes that had a term of that kind."
    yield _references(result)
    if any(term["term"].startswith("GO:") for term in found["terms"]):
        passed_up = "ontology" in result.record.inputs or "ontology of " in _references(result)
        how = "were propagated over is_a and part_of relations" if passed_up else "were among them"
        yield f"Annotations to the Gene Ontology (Ashburner et al. 2000) {how}."
    tested = counted(found["tested"], "term")
    aside = ", not counting the ontology's roots" if found.get("significant_roots") else ""
    yield f"P-values were {_FDR}; of {tested} tested, {found['significant']:,} had q < 0.05{aside}."


def _motifs(params: Any, result: Result) -> Sentences:
    found = result.findings
    yield (
        "Words of 5 to 8 bases, and pairs of triplets 1 to 16 bases apart, were counted on both strands and "
        f"once per gene in up to {max(found['lengths']):,} bases upstream, in the style of van Helden et al. "
        f"1998. Each was tested for over-representation among {_drawing(result, 'an upstream sequence')}, "
        "by the one-sided hypergeometric test."
    )
    yield _references(result)
    yield (
        f"Overlapping words were merged into motifs, and p-values were {_FDR} over the "
        f"{number(found['tested'])} words tried; {counted(found['significant'], 'motif')} had q < 0.05."
    )
    if params.word:
        yield f"The word {params.word} was also tested on its own, without adjustment."


METHOD_SENTENCES: dict[str, Callable[[Any, Result], Sentences]] = {
    "cluster": _cluster,
    "som": _som,
    "kmeans": _kmeans,
    "correlate": _correlate,
    "pca": _pca,
    "compare": _compare,
    "timecourse": _timecourse,
    "network": _network,
    "enrich": _enrich,
    "motifs": _motifs,
}
