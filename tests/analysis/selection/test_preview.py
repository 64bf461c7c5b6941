import numpy as np

from analysis.scale import Scale
from analysis.selection import Recipe
from analysis.selection.preview import PrefixCache, StepPreview, preview_recipe
from tests.analysis.selection.recipes import random_counts, select
from tests.samples import dataset_of, random_values

DATASET = dataset_of(random_values(500, 10, missing=0.1))


def preview(*steps, dataset=DATASET, **options):
    return preview_recipe(dataset, Recipe.from_json(steps), **options)


def test_a_preview_counts_as_the_real_run_does_and_marks_thresholds():
    steps = "present:percent=80", "spread:above=1", "center"
    present, spread, center = shown = preview(*steps).steps
    assert [step.genes for step in shown] == [left.genes for left in select(DATASET, *steps).left]
    assert (present.histogram.thresholds, sum(present.histogram.counts)) == ([80], 500)
    assert (spread.histogram.thresholds, sum(spread.histogram.counts)) == ([1], present.genes)
    assert center.histogram is None
    assert StepPreview.model_validate_json(spread.model_dump_json()) == spread


def test_the_step_that_leaves_nothing_still_shows_its_histogram():
    result = preview("present", "spread:above=9", "center")
    assert (result.dataset, len(result.steps), result.steps[1].genes) == (None, 2, 0)
    assert result.refusal.startswith("Step 2 (spread): leaves none")
    assert result.steps[1].histogram.edges[-1] >= 9


def test_long_tails_are_drawn_on_a_log_axis():
    counts = random_counts(500, 4)
    drawn = preview("clip:floor=20", dataset=dataset_of(counts, Scale.INTENSITY)).steps[0].histogram
    assert drawn.log_axis
    assert drawn.left_out == np.count_nonzero(counts == 0)


def test_earlier_steps_are_reused_for_the_same_dataset_only():
    cache = PrefixCache()
    first = preview("center", "top:n=5", key="one", cache=cache)
    assert preview("center", "top:n=6", key="one", cache=cache).steps[0] is first.steps[0]
    assert preview("center", "top:n=5", key="two", cache=cache).steps[0] is not first.steps[0]
    assert preview("top:n=5", "center", key="one", cache=cache).steps[0].genes == 5


def test_the_cache_keeps_to_its_limit_and_to_the_prefix_in_use():
    cache = PrefixCache(limit=1_000_000)
    first = preview("center", key="one", cache=cache)
    for n in range(400, 430):
        assert preview("center", f"top:n={n}", key="one", cache=cache).steps[0] is first.steps[0]
        assert 0 < cache.size <= cache.limit


def test_imputing_large_data_is_sketched_and_says_so():
    steps = "center", "impute", "present:percent=100"
    large = preview(*steps, dataset=dataset_of(random_values(12_000, 10, missing=0.05)))
    assert [step.estimated for step in large.steps] == [False, True, True]
    assert large.steps[-1].genes == 12_000
    assert not any(step.estimated for step in preview(*steps).steps)
