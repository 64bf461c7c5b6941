"""The hypergeometric upper tail, in logarithms, so that the strongest findings still have an order."""

import math

import numpy as np

from analysis.compute import inner_kernel, kernel
from analysis.dataset import Floats, Positions


@kernel
def log_factorials(most: int) -> Floats:
    table = np.empty(most + 1)
    for n in range(most + 1):
        table[n] = math.lgamma(n + 1)
    return table


@inner_kernel
def log_chance(hits: int, drawn: int, marked: int, total: int, factorials: Floats) -> float:
    """Of exactly `hits` marked genes among those drawn."""
    among_marked = factorials[marked] - factorials[hits] - factorials[marked - hits]
    among_rest = (
        factorials[total - marked] - factorials[drawn - hits] - factorials[total - marked - drawn + hits]
    )
    return among_marked + among_rest - (factorials[total] - factorials[drawn] - factorials[total - drawn])


@inner_kernel
def log_tail(hits: int, drawn: int, marked: int, total: int, factorials: Floats) -> float:
    """Of `hits` or more. The sum runs away from the mean, where each chance is less than the last."""
    spare = total - marked - drawn
    if hits <= max(0, -spare):
        return 0.0
    upward = hits * total > drawn * marked
    first = k = hits if upward else hits - 1
    ratio = ratios = 1.0
    while ratio > 1e-17:
        if upward:
            ratio *= (marked - k) * (drawn - k) / ((k + 1) * (spare + k + 1))
            k += 1
        else:
            ratio *= k * (spare + k) / ((marked - k + 1) * (drawn - k + 1))
            k -= 1
        ratios += ratio
    summed = log_chance(first, drawn, marked, total, factorials) + math.log(ratios)
    return min(summed, 0.0) if upward else math.log1p(-math.exp(summed))


@kernel
def log_tails(hits: Positions, drawn: int, marked: Positions, total: int) -> Floats:
    factorials, tails = log_factorials(total), np.empty(len(hits))
    for i in range(len(hits)):
        tails[i] = log_tail(hits[i], drawn, marked[i], total, factorials)
    return tails
