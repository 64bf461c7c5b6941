"""Distances and trees computed the plain way, in float64, to hold the engine against."""

import numpy as np
from scipy import stats
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

DIFFERENCES = ("euclidean", "manhattan", "mean-square")


def default_overlap(values, metric):
    typical = np.median((~np.isnan(values)).sum(axis=1))
    overlap = int(typical**2 // (2 * values.shape[1])) + 1
    return overlap if metric in DIFFERENCES else max(overlap, 3)


def distances_from(x, others, metric, overlap):
    """From one profile to each of `others`. Too little overlap gives NaN outside correlations."""
    shared = ~np.isnan(x + others)
    count = shared.sum(axis=1)
    a, b = np.where(shared, x, np.nan), np.where(shared, others, np.nan)
    with np.errstate(all="ignore"):
        if metric in DIFFERENCES:
            mean = np.nansum(np.abs(a - b) ** (1 if metric == "manhattan" else 2), axis=1) / count
            gap = {"euclidean": np.sqrt(mean * len(x)), "manhattan": mean * len(x), "mean-square": mean}
            return np.where(count >= overlap, gap[metric], np.nan)
        if metric == "spearman":
            a, b = (stats.rankdata(v, axis=1, nan_policy="omit") for v in (a, b))
        if metric == "kendall":
            a, b = (np.sign(v[:, :, None] - v[:, None, :]).reshape(len(v), -1) for v in (a, b))
        elif "uncentered" not in metric:
            a, b = (v - np.fmin.reduce(v, axis=1, keepdims=True) for v in (a, b))
            a, b = (v - (np.nansum(v, axis=1) / count)[:, None] for v in (a, b))
        r = np.nansum(a * b, axis=1) / np.sqrt(np.nansum(a * a, axis=1) * np.nansum(b * b, axis=1))
    r = np.where(count >= overlap, np.nan_to_num(r), 0)
    return np.maximum(1 - (np.abs(r) if metric.startswith("abs-") else r), 0)


def distance_matrix(values, metric, repeats=None, overlap=None):
    """Whole-number weights are repeats of their columns; the overlap is counted in the columns as given."""
    overlap = overlap or default_overlap(values, metric)
    repeated = values if repeats is None else np.repeat(values, repeats, axis=1)
    matrix = np.array([distances_from(x, repeated, metric, 1) for x in repeated])
    present = (~np.isnan(values)).astype(int)
    short = present @ present.T < overlap
    np.fill_diagonal(matrix, 0)
    matrix[short] = matrix[~short].max(initial=0) if metric in DIFFERENCES else 1
    np.fill_diagonal(matrix, 0)
    return matrix


def for_linkage(matrix, metric, method):
    return np.sqrt(2 * matrix) if method == "ward" and metric not in DIFFERENCES else matrix


def scipy_tree(matrix, metric, method):
    return hierarchy.linkage(squareform(for_linkage(matrix, metric, method), checks=False), method)


def assert_same_tree(ours, theirs):
    np.testing.assert_array_equal(ours[:, [0, 1, 3]], theirs[:, [0, 1, 3]])
    np.testing.assert_allclose(ours[:, 2], theirs[:, 2], rtol=1e-9, atol=1e-7)


def assert_merges_closest_pairs(tree, matrix, metric, method):
    """Replays `tree` on the distances: with ties there are many right trees, and this is what they share."""
    gaps, count = for_linkage(matrix, metric, method).copy(), len(matrix)
    np.fill_diagonal(gaps, np.inf)
    places, sizes = list(range(count)), np.ones(count)
    for first, second, height, size in tree:
        a, b = places[int(first)], places[int(second)]
        assert abs(gaps[a, b] - height) <= 1e-7 + 1e-9 * height
        assert gaps.min() >= gaps[a, b] - 1e-7
        if method == "ward":
            squares = (sizes[a] + sizes) * gaps[a] ** 2 + (sizes[b] + sizes) * gaps[b] ** 2
            row = np.sqrt(np.maximum(squares - sizes * gaps[a, b] ** 2, 0) / (size + sizes))
        elif method == "average":
            row = (sizes[a] * gaps[a] + sizes[b] * gaps[b]) / size
        else:
            row = (np.minimum if method == "single" else np.maximum)(gaps[a], gaps[b])
        gaps[a] = gaps[:, a] = row
        gaps[b] = gaps[:, b] = gaps[a, a] = np.inf
        sizes[a] += sizes[b]
        assert sizes[a] == size
        places.append(a)


def assert_merges_closest_centroids(tree, values, metric, repeats=None):
    overlap, matrix = default_overlap(values, metric), distance_matrix(values, metric, repeats)
    unrelated = matrix.max() if metric in DIFFERENCES else 1
    np.fill_diagonal(matrix, np.inf)
    sums, counts = np.nan_to_num(values), (~np.isnan(values)).astype(int)
    places, alive = list(range(len(values))), np.ones(len(values), bool)
    for first, second, height, _ in tree:
        a, b = places[int(first)], places[int(second)]
        assert abs(matrix[a, b] - height) <= 1e-7 + 1e-9 * height
        assert matrix.min() >= matrix[a, b] - 1e-7
        sums[a] += sums[b]
        counts[a] += counts[b]
        means = np.where(counts > 0, sums / np.maximum(counts, 1), np.nan)
        means = means if repeats is None else np.repeat(means, repeats, axis=1)
        row = distances_from(means[a], means, metric, 1)
        row[((counts > 0) & (counts[a] > 0)).sum(axis=1) < overlap] = unrelated
        alive[b] = False
        matrix[a] = matrix[:, a] = np.where(alive, row, np.inf)
        matrix[b] = matrix[:, b] = matrix[a, a] = np.inf
        places.append(a)
