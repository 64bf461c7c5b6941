"""A self-organizing map of genes or arrays."""

from analysis.methods.method import GENE_LIST, MATRIX, Method
from analysis.partitions.method import check, compute
from analysis.partitions.options import Som

METHOD = Method(
    name="som",
    title="Self-organizing map",
    summary="Lay genes or arrays out on a grid of partitions in which neighbours are alike.",
    inputs=(MATRIX, GENE_LIST),
    params=Som,
    check=check,
    compute=compute,
)
