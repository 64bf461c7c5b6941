"""Compiles this package's kernels on tiny inputs."""

import numpy as np

from analysis.dataset import Axis, Dataset
from analysis.scale import Scale
from analysis.statistics.comparison import compare
from analysis.statistics.network import infer_network
from analysis.statistics.options import CompareParams, NetworkParams
from analysis.statistics.timecourse import natural_spline


def warm_up() -> None:
    counts = np.random.default_rng(0).poisson(100, (20, 6)).astype(float)
    dataset = Dataset(counts, Axis.of([f"g{gene}" for gene in range(20)]), Axis.of("012345"), Scale.COUNT)
    compare(dataset, CompareParams(baseline=tuple("012"), experiment=tuple("345")))
    infer_network(dataset, NetworkParams())
    natural_spline(np.arange(3.0), 1)  # loads SciPy's splines, which takes longer than a small job
