"""Time courses, in the style of Xu, Olson and Zhao 2002.

Each gene is regressed on group, a natural spline of time and their product: R's `~ group * ns(time, df)`.
The tests are chosen so that none depends on which group comes first.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path

import numpy as np
from scipy.interpolate import BSpline

from analysis.compute import in_parallel, row_blocks
from analysis.dataset import Axis, Dataset, Floats, Mask, Positions
from analysis.errors import InputError
from analysis.selection.moments import row_moments
from analysis.statistics.findings import Findings, discoveries, tested_columns, write_findings
from analysis.statistics.groups import MOST_TERMS, labelled_groups
from analysis.statistics.linear import Model
from analysis.statistics.logs import take_logs
from analysis.statistics.moderation import moderate
from analysis.statistics.options import TimeCourseParams
from analysis.statistics.shapes import shapes_of
from analysis.statistics.times import times_of
from analysis.wording import count_note, listed

_USUAL_DF = 4
_LEAST_RESIDUAL_DF = 2
_DRAWN_POINTS = 40


@dataclass(frozen=True, eq=False)
class Courses:
    columns: Positions  # the arrays that are used, by group and then by time
    names: list[str]  # of the groups
    groups: Positions
    times: Floats
    time_title: str
    df: int

    @property
    def model(self) -> Model:
        return Model(self.terms(self.groups, self.times), np.zeros(len(self.times), np.int64))

    @property
    def tests(self) -> dict[str, Positions]:
        """Each test's terms. The first is the main one."""
        others = len(self.names) - 1
        group, time, product = np.split(
            np.arange(others + self.df * (others + 1)), [others, others + self.df]
        )
        if not others:
            return {"time": time}
        return {"interaction": product, "time": np.append(time, product), "group": np.append(group, product)}

    @property
    def replicates(self) -> Positions:
        """The arrays of one group and time, or twos where some have none: enough to count as expressed."""
        cells = np.column_stack((self.groups, self.times))
        alike = np.unique(cells, axis=0, return_inverse=True)[1].ravel()
        return alike if np.bincount(alike).min() > 1 else np.arange(len(alike)) % (len(alike) // 2)

    def terms(self, groups: Positions, times: Floats) -> Floats:
        member, spline = np.eye(len(self.names))[groups, 1:], natural_spline(self.times, self.df)(times)
        return np.hstack((member, spline, (spline[:, :, None] * member[:, None]).reshape(len(times), -1)))

    def along(self, group: int, times: Floats) -> Floats:
        return self.terms(np.full(len(times), group), times)

    def sampled(self, group: int) -> Floats:
        return np.unique(self.times[self.groups == group])


def natural_spline(times: Floats, df: int) -> Callable[[Floats], Floats]:
    """The very basis of R's ns, since limma's F depends on it for a gene with missing values."""
    knots = np.pad(np.quantile(times, np.linspace(0, 1, df + 1)), 3, "edge")
    cubics = BSpline(knots, np.eye(df + 3)[:, 1:], 3)
    straight_at_ends = np.linalg.qr(cubics(knots[[0, -1]], 2).T, "complete")[0][:, 2:]
    return lambda at: cubics(at) @ straight_at_ends


def courses_of(arrays: Axis, params: TimeCourseParams) -> Courses:
    times = times_of(arrays, params.time)
    members = labelled_groups(arrays, params.by) if params.by else {"": np.arange(len(arrays))}
    timed = {name: found[~np.isnan(times.values[found])] for name, found in members.items()}
    members = {name: at[np.argsort(times.values[at], kind="stable")] for name, at in timed.items() if len(at)}
    if params.by and len(members) < 2:
        raise InputError(f"Two groups are needed, and “{params.by}” gives {listed([*members]) or 'none'}.")
    distinct = {name: len(set(times.values[at])) for name, at in members.items()}
    if min(distinct.values(), default=0) < 2:
        short = listed([name for name, count in distinct.items() if count < 2 and name]) or "the arrays"
        raise InputError(f"A course needs at least two different times, which {short} lack.")
    columns = np.concatenate([*members.values()])
    groups = np.repeat(np.arange(len(members)), [len(found) for found in members.values()])
    courses = Courses(columns, [*members], groups, times.values[columns], times.title, 1)
    most = min(distinct.values()) - 1
    for df in [params.df] if params.df else range(min(_USUAL_DF, most), 0, -1):
        if df <= most and _can_be_fitted(wanted := replace(courses, df=df)):
            return wanted
    arrays_at = f"{len(columns):,} arrays at {most + 1} different times{' a group' if params.by else ''}"
    if params.df:
        raise InputError(f"{arrays_at} cannot support a spline with df = {params.df}. Lower it.")
    raise InputError(f"{arrays_at} cannot support a test: add replicates or times.")


def _can_be_fitted(courses: Courses) -> bool:
    size = len(courses.names) * (courses.df + 1)
    if size > MOST_TERMS:
        raise InputError(f"{len(courses.names):,} groups are too many for df = {courses.df}. Choose fewer.")
    knots = np.quantile(courses.times, np.linspace(0, 1, courses.df + 1))
    # Where most arrays share the first or last time, a knot falls on it.
    inside = knots[0] < knots[1] and knots[-2] < knots[-1]
    return inside and len(courses.times) - size >= _LEAST_RESIDUAL_DF and courses.model.estimable


def fit_courses(dataset: Dataset, params: TimeCourseParams) -> Findings:
    courses = courses_of(dataset.arrays, params)
    model = courses.model
    logged = take_logs(dataset.take_arrays(courses.columns), courses.replicates, params.floor)
    fit = logged.fit(model)
    moderated, columns = moderate(fit, model), dict[str, np.ndarray]()
    for name, terms in courses.tests.items():
        test = tested_columns(logged, moderated, terms)
        columns = columns or dict(test)
        if params.by:
            columns |= {f"{key}_{name}": column for key, column in test.items()}
    tested, coefficients = ~np.isnan(columns["p"]), np.nan_to_num(fit.coefficients)
    measured = [_measured(logged.dataset.values, courses, group) for group in range(len(courses.names))]
    fitted = [_fitted(coefficients, courses, group, good) for group, good in enumerate(measured)]
    widest = np.max([np.ptp(course, axis=1) for course in fitted], axis=0)
    shapes = [shapes_of(course, widest, timed=not params.by) for course in fitted]
    shape = reduce(lambda left, right: left + " / " + right, shapes)
    columns |= {"log2_range": np.where(tested, widest, np.nan), "shape": np.where(tested, shape, "")}
    notes = [
        *times_of(dataset.arrays, params.time).notes,
        *count_note(
            len(dataset.arrays) - len(courses.columns), "array", "Left out {} without a time or group."
        ),
        *logged.notes,
        *moderated.notes,
        *count_note(np.count_nonzero(~tested), "gene", "Too many missing values to be tested: {}."),
    ]
    drawn = _drawn(logged.dataset.values, coefficients, courses, measured)
    return Findings(logged, columns, tested, notes, drawn)


def _measured(values: Floats, courses: Courses, group: int) -> Mask:
    """Genes × the group's times: whether there is a value. Without one, a spline could be anywhere."""
    starts = np.searchsorted(courses.times[courses.groups == group], courses.sampled(group))
    arrays = slice(*np.searchsorted(courses.groups, [group, group + 1]))
    missing = np.isnan(values[:, arrays])
    measured, gapped = np.ones((len(values), len(starts)), bool), missing.any(axis=1)
    measured[gapped] = ~np.logical_and.reduceat(missing[gapped], starts, axis=1)
    return measured


def _fitted(coefficients: Floats, courses: Courses, group: int, measured: Mask) -> Floats:
    """Genes × the group's times, less the intercept. A time with no value repeats its neighbour."""
    places = np.where(measured, np.arange(measured.shape[1]), measured.argmax(axis=1)[:, None])
    fitted = coefficients @ courses.along(group, courses.sampled(group)).T
    return np.take_along_axis(fitted, np.maximum.accumulate(places, axis=1), axis=1)


def _drawn(values: Floats, coefficients: Floats, courses: Courses, measured: list[Mask]) -> dict[str, Floats]:
    """Each gene's intercept and coefficients, and the values and times between which its curves are drawn."""
    terms = courses.model.terms.T

    def describe(rows: slice) -> list[Floats]:
        block, fitted = values[rows], coefficients[rows] @ terms
        intercepts = row_moments(np.subtract(block, fitted, out=fitted)).mean
        return [intercepts, np.fmin.reduce(block, axis=1), np.fmax.reduce(block, axis=1)]

    intercepts, least, most = np.concatenate(in_parallel(describe, row_blocks(values)), axis=1)
    drawn = {f"term{at}": column for at, column in enumerate((intercepts, *coefficients.T))}
    # Across a gap, a spline can swing far from anything that was measured.
    drawn |= {"lowest": least - (most - least) / 2, "highest": most + (most - least) / 2}
    for group, good in enumerate(measured):
        times = courses.sampled(group)
        drawn[f"first{group}"] = times[good.argmax(axis=1)]
        drawn[f"last{group}"] = times[::-1][good[:, ::-1].argmax(axis=1)]
    return drawn


def write_time_course(dataset: Dataset, params: TimeCourseParams, folder: Path) -> list[str]:
    courses, findings = courses_of(dataset.arrays, params), fit_courses(dataset, params)
    curves = []
    for group in range(len(courses.names)):
        sampled = courses.sampled(group)
        times = np.interp(np.linspace(0, len(sampled) - 1, _DRAWN_POINTS), range(len(sampled)), sampled)
        terms = np.column_stack((np.ones(len(times)), courses.along(group, times)))
        curves.append({"times": times.tolist(), "terms": terms.tolist()})
    summary = {
        "groups": courses.names,
        "sizes": np.bincount(courses.groups).tolist(),
        "times": courses.times.tolist(),
        "time_title": courses.time_title,
        "curves": curves,
    }
    write_findings(findings, dataset.genes, folder, summary)
    what = "whose course differs by group" if params.by else "that change over time"
    outcome = f"Fitted a spline with df = {courses.df}. Genes {what}, {discoveries(findings.columns)}"
    return [outcome, *findings.notes]
