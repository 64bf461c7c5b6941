"""Data with known groups, and the plain definitions that partitions are held to."""

import numpy as np


def planted(k, columns=20, seed=0, missing=0.0):
    """Groups of 15 to 60 rows with unit noise, at least 8 apart; and each row's group."""
    rng = np.random.default_rng(seed)
    centres = np.zeros((k, columns))
    while (
        np.linalg.norm(centres[:, None] - centres, axis=2) + 99 * np.eye(k)
    ).min() < 8 or not centres.any():
        centres = rng.normal(size=(k, columns)) * 40 / columns**0.75
    groups = rng.permutation(np.repeat(np.arange(k), rng.integers(15, 60, k)))
    values = centres[groups] + rng.normal(size=(len(groups), columns))
    values[rng.random(values.shape) < missing] = np.nan
    return values, groups


def same_groups(ours, theirs):
    return len(set(zip(ours, theirs, strict=True))) == len(set(ours)) == len(set(theirs))


def z_scores(values, weights=None, centered=True):
    present = np.ma.masked_invalid(values)
    if centered:
        present = present - np.ma.average(present, axis=1, weights=weights)[:, None]
    return (present / np.sqrt(np.ma.average(present**2, axis=1, weights=weights))[:, None]).filled(np.nan)


def squares_to(values, centres, weights=1):
    return np.nansum(weights * (values[:, None] - centres) ** 2, axis=2)
