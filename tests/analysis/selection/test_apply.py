from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from analysis.compute import threads
from analysis.errors import InputError
from analysis.scale import Scale
from analysis.selection import STEPS, Recipe
from analysis.selection.preview import preview_recipe
from tests.analysis.selection.recipes import annotated, random_counts, select, values_after
from tests.samples import dataset_of, random_values

SPELLINGS = {
    "arrays": "arrays:sort_by=batch",
    "genes": "genes:names=g0,exclude=true",
    "clip": "clip:floor=1",
    "zero-time": "zero-time:arrays=a0",
    "collapse": "collapse:axis=arrays,by=batch,method=median",
}
EVERY_STEP = [SPELLINGS.get(name, name) for name in STEPS]


def awkward_dataset(rng):
    shape = rng.choice([1, 2, 40]), rng.choice([1, 2, 7])
    kinds = (random_counts(*shape), random_values(*shape), np.ones(shape), np.zeros(shape))
    values = kinds[rng.integers(4)] * rng.choice([1, 1, 1e-300, 1e160])
    values[rng.random(shape) < rng.choice([0, 0, 0.3])] = 1.7e308 * rng.choice([-1, 1])
    values[rng.random(shape) < rng.choice([0, 0.2, 1], p=[0.5, 0.4, 0.1])] = np.nan
    arrays = annotated(batch=np.arange(shape[1]) % 2)
    return dataset_of(values, list(Scale)[rng.integers(6)], arrays=arrays, calls=values > 0)


def test_any_recipe_on_awkward_data_gives_a_sound_dataset_or_a_refusal():
    rng = np.random.default_rng(0)
    finished = 0
    for _ in range(1500):
        dataset = awkward_dataset(rng)
        before = dataset.values.copy()
        steps = rng.choice(EVERY_STEP, rng.integers(1, 4)).tolist()
        preview = preview_recipe(dataset, Recipe.from_json(steps))
        assert_array_equal(dataset.values, before)
        if preview.refusal:
            assert preview.refusal.startswith(f"Step {len(preview.steps)} (")
            continue
        finished += 1
        result = select(dataset, *steps).dataset
        assert_array_equal(result.values, preview.dataset.values)
        assert result.values.shape == result.calls.shape == result.shape
        assert result.values.flags.c_contiguous
        assert not np.isinf(result.values).any()
    assert finished > 300


def test_what_each_step_leaves_is_reported():
    selected = select(dataset_of(random_values(30, 4)), "top:n=5", "arrays:names=a1")
    assert [(left.step, left.genes, left.arrays) for left in selected.left] == [
        ("top", 5, 4),
        ("arrays", 5, 1),
    ]


def test_a_recipe_that_leaves_nothing_names_the_step():
    with pytest.raises(InputError, match=r"Step 2 \(spread\): leaves none of the 5 genes"):
        select(dataset_of(random_values(30, 4)), "top:n=5", "spread:above=99", "center")


def test_the_result_is_the_same_on_any_number_of_threads():
    dataset = replace(dataset_of(random_counts(20_000, 40)), scale=Scale.COUNT)
    steps = "expressed", "log-cpm", "quantile", "top", "center:genes=mean,arrays=median"
    with threads(1):
        alone = values_after(dataset, *steps)
    with threads(3):
        assert_array_equal(values_after(dataset, *steps), alone)
