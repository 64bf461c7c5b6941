from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest

from analysis.compute import threads
from analysis.dataset import Axis
from analysis.errors import InputError
from analysis.statistics.network import infer_network, series_of
from analysis.statistics.options import NetworkParams
from analysis.statistics.parents import _gibbs, _unit_rows
from tests.analysis.statistics.experiments import numbers, read_table, run, sheet
from tests.samples import dataset_of, random_values

PLANTED = {("g0", "g1", "activates"), ("g1", "g2", "activates"), ("g2", "g0", "represses")}


def feedback_loop(missing=0.0):
    values = random_values(12, 90).reshape(12, 6, 15)
    for time in range(1, 15):
        values[:, :, time] += 0.3 * values[:, :, time - 1]
        values[:3, :, time] += np.array([[-0.7], [0.7], [0.7]]) * values[[2, 0, 1], :, time - 1]
    values = values.reshape(12, 90) + 0 * random_values(12, 90, missing, seed=1)
    return dataset_of(values, arrays=sheet(time=np.tile(range(15), 6), culture=np.repeat(range(6), 15)))


@pytest.mark.parametrize("missing", [0, 0.05])
def test_a_planted_feedback_loop_comes_first_with_its_signs(tmp_path, missing):
    run("network", feedback_loop(missing), tmp_path / "r")
    rows = read_table(tmp_path / "r" / "edges.tsv")
    assert {(row["regulator"], row["target"], row["effect"]) for row in rows[:3]} == PLANTED
    assert len(rows) == 12 * 11
    assert (np.diff(numbers(rows, "score")) <= 0).all()
    assert numbers(rows, "score")[2] > 0.95 > numbers(rows, "score")[3]


def test_centering_the_genes_for_a_picture_does_not_change_the_network(tmp_path):
    levels = replace(feedback_loop(), values=2 ** (feedback_loop().values / 2))
    for name, recipe in (("plain", []), ("centered", ["center"])):
        run("network", levels, tmp_path / name, recipe)
    assert read_table(tmp_path / "centered" / "edges.tsv") == read_table(tmp_path / "plain" / "edges.tsv")


def test_the_sampler_agrees_with_enumerating_every_set_of_parents():
    states = random_values(7, 25)
    states[1] += states[0]
    states[6] += 0.4 * states[0] + 0.4 * states[3]
    *candidates, own, target = _unit_rows(states)
    candidates, df, odds = np.array(candidates), 22.0, np.linspace(0.2, 1, 5)

    def unexplained(parents):
        return np.linalg.lstsq(np.vstack((own, candidates[list(parents)])).T, target)[1][0]

    sets = [parents for size in range(4) for parents in combinations(range(5), size)]
    fits = np.array([unexplained(parents) / unexplained(()) for parents in sets])
    priors = [odds[list(parents)].prod() * (1 + df) ** (-len(parents) / 2) for parents in sets]
    weights = priors * (1 + df * fits) ** (-df / 2)
    exact = [weights[[k in parents for parents in sets]].sum() / weights.sum() for k in range(5)]
    links = candidates @ target - (own @ target) * (candidates @ own)
    uniforms = np.random.default_rng(0).random(100_000)
    among = candidates @ candidates.T
    sampled = _gibbs(among, candidates @ own, links, unexplained(()), df, odds, np.full(3, -1), uniforms)[0]
    np.testing.assert_allclose(sampled, exact, atol=0.01)


def test_noise_gives_few_confident_edges():
    dataset = dataset_of(random_values(60, 40), arrays=sheet(time=range(40)))
    assert (infer_network(dataset, NetworkParams()).chances > 0.9).sum() <= 3


def test_the_order_of_arrays_and_the_threads_change_nothing():
    dataset, params = feedback_loop(), NetworkParams(series="culture")
    with threads(1):
        shuffled = infer_network(dataset.take_arrays(np.random.default_rng(0).permutation(90)), params)
    np.testing.assert_allclose(shuffled.chances, infer_network(dataset, NetworkParams()).chances)


def test_replicates_are_one_series_and_a_restart_begins_another():
    def lengths(times):
        return [len(series) for series in series_of(sheet(time=times), NetworkParams())]

    assert lengths("001122334455") == [6]
    assert lengths("01230123") == [4, 4]
    assert lengths("2345601") == [7]
    with pytest.raises(InputError, match="there are 2"):
        lengths("012")


def test_only_listed_regulators_regulate(tmp_path):
    record = run("network", feedback_loop(), tmp_path / "r", inputs={"regulators": ["G0", "g5", "lexA"]})
    assert {row["regulator"] for row in read_table(tmp_path / "r" / "edges.tsv")} == {"g0", "g5"}
    assert any("“lexA”" in note for note in record.notes)
    with pytest.raises(InputError, match="None of the regulators"):
        infer_network(feedback_loop(), NetworkParams(), ["lexA"])


@pytest.mark.parametrize("options", [{"modules": "operon"}, {"clusters": 3}], ids=str)
def test_modules_are_seen_through_their_genes(tmp_path, options):
    loop = feedback_loop()
    genes = Axis.of(
        [f"g{i}" for i in range(12)], annotations={"operon": np.repeat(["<a>\x01", "b", "c"], 4).tolist()}
    )
    run(
        "network",
        replace(loop, values=loop.values[:3].repeat(4, 0) + random_values(12, 90, seed=2) / 2, genes=genes),
        tmp_path / "r",
        **options,
    )
    modules = [row["module"] for row in read_table(tmp_path / "r" / "modules.tsv")]
    of_gene = {row["gene"]: row["module"] for row in read_table(tmp_path / "r" / "modules.tsv")}
    best = {(row["regulator"], row["target"]) for row in read_table(tmp_path / "r" / "edges.tsv")[:3]}
    assert len(set(modules)) == 3
    assert best == {(of_gene[f"g{at}"], of_gene[f"g{(at + 4) % 12}"]) for at in (0, 4, 8)}
    graph = ElementTree.parse(tmp_path / "r" / "network.graphml").find("{*}graph")
    assert "g0, g1, g2, g3" in [node[1].text for node in graph.findall("{*}node")]
    assert len(graph.findall("{*}edge")) >= 3


def test_too_many_pairs_are_refused_with_a_way_out():
    with pytest.raises(InputError, match="top step"):
        infer_network(dataset_of(random_values(2001, 8), arrays=sheet(time=range(8))), NetworkParams())
