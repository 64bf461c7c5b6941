"""Names the shape of a course. A move counts if it spans a third of the gene's widest range."""

import numpy as np
from numpy.typing import NDArray

from analysis.dataset import Floats

_MOVE = 1 / 3


def shapes_of(courses: Floats, widest: Floats, timed: bool = True) -> NDArray[np.str_]:
    """`courses` is genes × times. Early is within the first half of the times that were sampled."""
    # Turned over where need be, every course has its lowest point before its highest.
    rising = courses.argmin(axis=1) < courses.argmax(axis=1)
    turned = np.where(rising[:, None], courses, -courses)
    low, high = turned.argmin(axis=1), turned.argmax(axis=1)
    places, middle = np.arange(courses.shape[1]), (courses.shape[1] - 1) / 2
    after_low, after_high = places > low[:, None], places > high[:, None]
    so_far = np.maximum.accumulate(turned, axis=1)
    since_low = np.maximum.accumulate(np.where(places >= low[:, None], turned, -np.inf), axis=1)
    falls_first, falls_between, falls_last = (
        ((top - turned > _MOVE * widest[:, None]) & part).any(axis=1)
        for top, part in ((so_far, ~after_low), (since_low, after_low & ~after_high), (so_far, after_high))
    )
    halfway = (after_low & (2 * turned >= (turned.min(axis=1) + turned.max(axis=1))[:, None])).argmax(axis=1)
    moment = np.select([falls_first, falls_last], [low, high], halfway)
    turns = falls_first | falls_last
    verb = np.where(
        turns, np.where(falls_last == rising, "peaks", "dips"), np.where(rising, "rises", "falls")
    )
    named = verb + np.where(moment <= middle, " early", " late") if timed else verb
    flat = np.ptp(courses, axis=1) <= np.maximum(_MOVE * widest, 1e-9)
    return np.select([flat, falls_between | (falls_first & falls_last)], ["steady", "oscillates"], named)
