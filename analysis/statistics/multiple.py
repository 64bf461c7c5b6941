"""Correction for testing many hypotheses at once."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def benjamini_hochberg(p: ArrayLike, tests: int | None = None) -> NDArray[np.float64]:
    """The q value of each of a row of p values, as R's `p.adjust(p, "BH", n=tests)`.

    A NaN is no test: it stays NaN and is not counted. Give `tests` when more were tried than
    are in `p`; those left out are taken to have p = 1.
    """
    p = np.asarray(p, dtype=np.float64)
    given = np.count_nonzero(~np.isnan(p))
    if tests is not None and tests < given:
        raise ValueError(f"{given} p values cannot come from {tests} tests")
    best_first = np.argsort(p)[:given]  # NaN sorts last
    scaled = p[best_first] * (tests or given) / np.arange(1, given + 1)
    q = np.full(p.shape, np.nan)
    q[best_first] = np.minimum(np.minimum.accumulate(scaled[::-1])[::-1], 1)
    return q
