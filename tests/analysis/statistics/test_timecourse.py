import numpy as np
import pytest

from analysis.dataset import Axis
from analysis.errors import InputError
from analysis.statistics.options import TimeCourseParams
from analysis.statistics.shapes import shapes_of
from analysis.statistics.timecourse import courses_of, fit_courses
from analysis.statistics.times import times_of
from tests.analysis.statistics.experiments import log_values, sheet
from tests.samples import dataset_of, random_values


@pytest.mark.parametrize(
    ("typed", "values", "title"),
    [
        (["0", "30 min", "2h", "1h30", "1:15", "0,5 Hours"], [0, 30, 120, 90, 75, 30], "Time (min)"),
        (["day 1", "D3", "2 weeks", "-1d"], [1, 3, 14, -1], "Time (days)"),
        (["t0", "T15", "7.5", "NA", "1e+02"], [0, 15, 7.5, np.nan, 100], "Time"),
        (["cdc15_10", "cdc15_30"], [10, 30], "Time"),
        (["alpha0", "alpha7"], [0, 7], "Time"),
        (["cdc15-10", "cdc15-30"], [10, 30], "Time"),
        (["t.5", "t.10", "1e-02", "#N/A"], [5, 10, 0.01, np.nan], "Time"),
        (["0h_1", "0h.2", "4h 1", "4h-2", "4h_rep3", "4 h R4"], [0, 0, 4, 4, 4, 4], "Time (h)"),
        (["Day -7", "day_-3", "D-1", "D0", "D7"], [-7, -3, -1, 0, 7], "Time (days)"),
        (["Day-1", "Day-3", "Day - 5"], [1, 3, 5], "Time (days)"),
        (["0-2h", "2h–4h", "4 to 8 hours", "1 dpa"], [1, 3, 6, 24], "Time (h)"),
        (["em0-2hr", "em2-4hr"], [1, 3], "Time (h)"),
        (["0", "6 h post infection", "2 days post infection"], [0, 6, 48], "Time (h)"),
        (["0m", "30m", "1h", "1d"], [0, 30, 60, 1440], "Time (min)"),
        (["P0", "P7"], [0, 7], "Time"),
    ],
)
def test_times_are_read_as_people_type_them(typed, values, title):
    times = times_of(sheet(Time=typed), None)
    np.testing.assert_array_equal(times.values, values)
    assert times.title == title


def test_times_come_from_the_arrays_names_and_units_from_a_column_of_their_own():
    assert times_of(Axis.of(["0", "8"]), None).values.tolist() == [0, 8]
    assert times_of(sheet(time=[30, 2], timeUnits=["min", "h"]), "time").values.tolist() == [30, 120]


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [
        (["30", "2h"], "not written alike"),
        (["early", "2"], "not times: “early”"),
        (["5 mM", "2"], "not times"),
        (["2h_30", "2h5", "4-2h"], "not times: “2h_30”, “2h5”, “4-2h”"),
        (["E14.5", "E18.5", "P0"], "not written alike: “E18.5”, “P0”"),
        (["9 days post coitum", "2 days after birth"], "not written alike"),
        (["D0", "D7", "M3"], "“M3” could be minutes or months"),
        (["6h", "1w", "1m"], "“1m” could be minutes or months"),
        (["d1-24h", "d2-24h"], "one range holds the other"),
    ],
)
def test_doubtful_times_are_refused_by_name(typed, complaint):
    with pytest.raises(InputError, match=complaint):
        times_of(sheet(when=typed), "when")


def test_numbered_samples_are_not_taken_for_times():
    for names in (["GSM1001", "GSM1002"], ["Sample 1", "Sample 2"], ["S1", "S2"]):
        with pytest.raises(InputError, match=r"not times.*in a sample sheet"):
            times_of(Axis.of(names), None)


def test_a_note_tells_how_times_with_units_were_read():
    arrays = sheet(time=["0", "0-1h", "2h", "2h", "1 day", "1 day"])
    assert (
        "The times were read as 0, 0.5, 2, 24 h." in fit_courses(log_values(arrays), TimeCourseParams()).notes
    )
    assert times_of(sheet(time=[f"t{at}" for at in range(99)]), None).notes[0].endswith("9, 10, …, 98.")
    assert not times_of(sheet(time=[0, 2, 4]), None).notes


@pytest.mark.parametrize(
    ("times", "df"),
    [(range(10), 4), (range(6), 3), (range(4), 1), ([0, 1, 2] * 3, 2), ([0, 0, 0, 0, 1, 2, 3, 4, 5], 2)],
)
def test_df_is_lowered_until_the_design_can_be_tested(times, df):
    assert courses_of(sheet(time=times), TimeCourseParams()).df == df


@pytest.mark.parametrize(
    ("columns", "options", "complaint"),
    [
        ({"time": range(3)}, {}, "add replicates or times"),
        ({"time": range(6)}, {"df": 5}, "df = 5"),
        ({"time": "012355", "strain": "aaaabb"}, {"by": "strain"}, "“b” lack"),
        ({"time": "012345", "strain": "aaaaaa"}, {"by": "strain"}, "Two groups"),
    ],
)
def test_a_course_that_cannot_be_tested_is_refused(columns, options, complaint):
    with pytest.raises(InputError, match=complaint):
        courses_of(sheet(**columns), TimeCourseParams(**options))


def test_shapes_are_named_as_a_reader_would():
    courses = {
        "rises early": [0, 3, 4, 4, 4, 4],
        "falls late": [4, 4, 4, 4, 1, 0],
        "peaks early": [0, 4, 3, 2, 1, 1],
        "peaks late": [1, 1, 2, 3, 4, 0],
        "dips early": [4, 0, 1, 2, 3, 3],
        "dips late": [3, 3, 3, 2, 0, 4],
        "oscillates": [0, 3, 1, 4, 4, 4],
        "steady": [1, 1, 1, 1.5, 1, 1],
    }
    assert shapes_of(np.array([*courses.values()], float), np.full(8, 4.0)).tolist() == [*courses]


def test_the_three_tests_tell_a_shift_from_a_shared_and_an_own_course():
    times, mutant = np.tile(np.arange(8), 2), np.repeat([0, 1], 8)
    values = random_values(200, 16) / 10
    values[:3] += [2 * mutant, times, times * mutant]
    dataset = dataset_of(values, arrays=sheet(time=times, strain=mutant))
    findings = fit_courses(dataset, TimeCourseParams(by="strain"))
    passed = [
        (findings.columns[f"q_{test}"][:3] < 0.01).tolist() for test in ("group", "time", "interaction")
    ]
    assert passed == [[True, False, True], [False, True, True], [False, False, True]]
    assert findings.columns["shape"][2] == "steady / rises"
    terms = courses_of(dataset.arrays, TimeCourseParams(by="strain")).model.terms
    intercept, *coefficients = (findings.drawn[f"term{at}"][2] for at in range(10))
    np.testing.assert_allclose(intercept + terms @ coefficients, times * mutant, atol=0.3)


def test_the_exact_f_stays_honest_where_missing_values_mislead_limmas():
    arrays = sheet(time=[10, 20, 30, 40, 50, 60, 80, 100, 120, 160] * 2, strain="a" * 10 + "b" * 10)
    nulls = [log_values(arrays, 5000, 0.1, seed) for seed in range(10)]
    found = [fit_courses(null, TimeCourseParams(by="strain")).columns for null in nulls]
    assert sum((each["q_exact"] < 0.05).any() for each in found) <= 1
    assert np.nanmean([each["p_exact"] < 0.01 for each in found]) == pytest.approx(0.01, abs=0.002)
    # No spline is followed where a gene has no value.
    assert np.nanmax([each["log2_range"] for each in found]) < 12
    complete = ~np.isnan(nulls[0].values).any(axis=1)
    np.testing.assert_allclose(found[0]["p_exact"][complete], found[0]["p"][complete], rtol=1e-6)


def test_a_column_headed_by_a_unit_gives_the_times_unless_one_is_headed_time():
    sheet = {"Minutes": ["0", "30"]}
    assert times_of(Axis.of("ab", annotations=sheet), None).values.tolist() == [0, 30]
    assert times_of(Axis.of("ab", annotations=sheet | {"Time": ["1", "2"]}), None).values.tolist() == [1, 2]
