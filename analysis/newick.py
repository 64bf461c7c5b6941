"""Trees in the Newick format, which tree viewers and R's ape read."""

import re
from collections.abc import Sequence
from math import isnan, nan

from analysis.tree import Tree

# A bare underscore would be read as a space, so it too needs quotes.
_BARE = re.compile(r"[A-Za-z0-9.+-]+")


def newick(tree: Tree, labels: Sequence[str]) -> str:
    """`labels` are in file order. A branch's length is its parent's levelled height less its own."""
    leaves, children = tree.leaf_count, tree.children.tolist()
    heights = [float(tree.levelled_heights.min(initial=0.0))] * leaves + tree.levelled_heights.tolist()
    support = [nan] * leaves if tree.support is None else tree.support.tolist()
    parts = []
    pending: list[int | str] = [";\n", len(heights) - 1]  # nodes to open, and text that follows them
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            parts.append(item)
        elif item < leaves:
            parts.append(_quoted(labels[item]))
        else:
            first, second = children[item - leaves]
            above_first, above_second = heights[item] - heights[first], heights[item] - heights[second]
            label = "" if isnan(support[item - leaves]) else f"{100 * support[item - leaves]:.0f}"
            pending += [f":{above_second:.10g}){label}", second, f":{above_first:.10g},", first, "("]
    return "".join(parts)


def _quoted(label: str) -> str:
    if _BARE.fullmatch(label):
        return label
    return "'" + re.sub(r"[\x00-\x1f\x7f]+", " ", label).replace("'", "''") + "'"
