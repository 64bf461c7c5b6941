"""The gap statistic (Tibshirani, Walther and Hastie 2001): how many partitions the data supports.

The sum of squares that k-means leaves is compared with what it leaves of uniform points in a box along the
data's principal axes. The references lack the same cells as the data.
"""

from dataclasses import dataclass

import numpy as np

from analysis.compute import in_parallel, report_share
from analysis.dataset import Floats
from analysis.partitions.kmeans import cloud_of, kmeans
from analysis.partitions.points import on_one_thread, principal_axes

_STARTS = 5
_REFERENCE_STARTS = 1  # a uniform box has no poor optimum to be caught in


@dataclass(frozen=True, eq=False)
class GapCurve:
    """For k = 1, 2, …"""

    log_squares: Floats
    gaps: Floats
    errors: Floats

    @property
    def best(self) -> int:
        """The smallest k within one standard error of the highest gap."""
        top = self.gaps.argmax()
        return int(np.argmax(self.gaps >= self.gaps[top] - self.errors[top])) + 1


def gap_curve(points: Floats, most: int, references: int, seed: int) -> GapCurve:
    missing, axes = np.isnan(points), principal_axes(points)
    complete = not missing.any()
    scores = on_one_thread(np.matmul, np.nan_to_num(points), axes.T)
    low, high = scores.min(axis=0), scores.max(axis=0)
    # With as many partitions as points, nothing is left of the data or of any reference.
    ks = range(1, max(min(most, len(points) - 1), 1) + 1)
    finished: list[int] = []

    def log_squares(number: int) -> Floats:
        """Number 0 is the data. Turning complete points back from the axes would change no distance."""
        sample = scores if complete else points
        if number:
            sample = np.random.default_rng([seed, number]).random(scores.shape)
            sample *= high - low
            sample += low
            if not complete:
                sample = np.where(missing, np.nan, sample @ axes)
        cloud, starts = cloud_of(sample), _REFERENCE_STARTS if number else _STARTS
        squares = np.array([kmeans(cloud, k, [seed, number, k], starts).squares for k in ks])
        finished.append(number)
        report_share(len(finished) / (references + 1))
        return np.log(np.maximum(squares, squares[0] * 1e-20 + 1e-300))  # below that, it is rounding

    observed, *expected = in_parallel(log_squares, range(references + 1))
    errors = np.std(expected, axis=0) * np.sqrt(1 + 1 / references)
    return GapCurve(observed, np.mean(expected, axis=0) - observed, errors)
