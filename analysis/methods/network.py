"""Which genes, or modules, may regulate which, from time series."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from analysis.methods.method import GENE_LIST, MATRIX, Input, Method, Run
from analysis.statistics.options import NetworkParams
from analysis.statistics.recipe import recipe_for_networks

if TYPE_CHECKING:
    from analysis.dataset import Dataset

REGULATORS = Input("regulators", "list", "Only these genes may regulate others.", required=False)


def check(dataset: Dataset, params: NetworkParams) -> None:
    from analysis.statistics.network import check_network

    check_network(dataset, params)


def compute(run: Run, params: NetworkParams) -> list[str]:
    from analysis.compute import watching
    from analysis.statistics.network import infer_network
    from analysis.statistics.network_files import write_network

    run.progress("Weighing regulators", None)
    with watching(partial(run.progress, "Weighing regulators")):
        network = infer_network(run.dataset, params, run.inputs.get(REGULATORS.name))
    run.progress("Writing the files", None)
    return write_network(network, run.folder)


METHOD = Method(
    name="network",
    title="Network",
    summary="Propose which genes or modules regulate which, from time series.",
    inputs=(MATRIX, GENE_LIST, REGULATORS),
    params=NetworkParams,
    check=check,
    compute=compute,
    adapt_recipe=recipe_for_networks,
)
