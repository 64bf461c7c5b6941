"""k-means of genes or arrays."""

from analysis.methods.method import GENE_LIST, MATRIX, Method
from analysis.partitions.method import check, compute
from analysis.partitions.options import KMeans

METHOD = Method(
    name="kmeans",
    title="k-means",
    summary="Divide genes or arrays into k groups of alike profiles, and cluster each group.",
    inputs=(MATRIX, GENE_LIST),
    params=KMeans,
    check=check,
    compute=compute,
)
