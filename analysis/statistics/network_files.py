"""A network's result files: edges.tsv, GraphML, and what its page draws."""

import re
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

import numpy as np

from analysis.dataset import Positions
from analysis.formats.writing import write_table
from analysis.heatmap import Heatmap
from analysis.methods.heatmap_files import view_folder, write_view
from analysis.render.figure import write_overview
from analysis.render.view import Colouring
from analysis.statistics.network import CAVEAT, Network
from analysis.statistics.stored import save_summary

MOST_LISTED = 1_000_000
MOST_DRAWN = 2000
_LEAST_IN_GRAPHML = 0.1
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

Edge = tuple[int, int, float, str]  # regulator and target among the nodes, score, effect


def write_network(network: Network, folder: Path) -> list[str]:
    targets, places = _best_first(network)
    notes = [f"edges.tsv has the best {MOST_LISTED:,} edges."] if len(targets) > MOST_LISTED else []
    targets, places = targets[:MOST_LISTED], places[:MOST_LISTED]
    sources, scores = network.regulators[places], network.chances[targets, places]
    effects = np.where(network.signs[targets, places] < 0, "represses", "activates")
    names = np.array(network.names, object)
    table = {"regulator": names[sources].tolist(), "target": names[targets].tolist(), "score": scores}
    write_table(table | {"effect": effects}, folder / "edges.tsv")
    likely = np.count_nonzero(scores >= _LEAST_IN_GRAPHML)
    columns = (column[: max(likely, MOST_DRAWN)].tolist() for column in (sources, targets, scores, effects))
    edges: list[Edge] = list(zip(*columns, strict=True))
    _write_graphml(network, edges[:likely], folder / "network.graphml")
    _write_page(network, edges[:MOST_DRAWN], folder)
    return [*network.notes, *notes]


def _best_first(network: Network) -> tuple[Positions, Positions]:
    order = np.argsort(-network.chances, axis=None, kind="stable")
    targets, places = np.divmod(order, len(network.regulators))
    others = network.regulators[places] != targets
    return targets[others], places[others]


def _write_graphml(network: Network, edges: list[Edge], path: Path) -> None:
    root = Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    keys = (
        ("name", "node", "string"),
        ("genes", "node", "string"),
        ("score", "edge", "double"),
        ("effect", "edge", "string"),
    )
    for name, owner, kind in keys:
        SubElement(root, "key", {"id": name, "for": owner, "attr.name": name, "attr.type": kind})
    graph = SubElement(root, "graph", edgedefault="directed")
    SubElement(graph, "desc").text = CAVEAT

    def add(tag: str, attributes: dict[str, str], **data: object) -> None:
        element = SubElement(graph, tag, attributes)
        for key, value in data.items():
            SubElement(element, "data", key=key).text = _NOT_XML.sub(" ", str(value))

    ids = network.dataset.genes.ids
    for node, (name, members) in enumerate(zip(network.names, network.members, strict=True)):
        add("node", {"id": f"n{node}"}, name=name, genes=", ".join(ids[gene] for gene in members))
    for source, target, score, effect in edges:
        add("edge", {"source": f"n{source}", "target": f"n{target}"}, score=score, effect=effect)
    indent(root)
    ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)


def _write_page(network: Network, edges: list[Edge], folder: Path) -> None:
    """The view's genes are those of the nodes, node by node."""
    shown = network.dataset.take_genes(np.concatenate(network.members))
    sizes = [len(members) for members in network.members]
    modular = network.names != list(shown.genes.ids)
    if modular:
        write_table(
            {"gene": shown.genes.ids, "module": np.repeat(network.names, sizes)}, folder / "modules.tsv"
        )
    write_view(Heatmap(shown), folder)
    graph = {"nodes": network.names, "sizes": sizes, "modular": modular, "edges": edges}
    save_summary(graph | {"clustering": network.clustering.to_json()}, folder)
    write_overview(Heatmap(shown), Colouring(), folder / "heatmap.png", view_folder(folder) / "thumbnail.png")
