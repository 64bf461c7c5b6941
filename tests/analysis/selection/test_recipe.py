import json
import subprocess
import sys

import numpy as np
import pytest

from analysis.errors import InputError
from analysis.scale import Scale
from analysis.selection import STEPS, Recipe, proposed_recipe
from analysis.selection.apply import apply_recipe
from tests.analysis.selection.recipes import random_counts
from tests.samples import dataset_of


@pytest.mark.parametrize(
    ("spelled", "options"),
    [
        ("present:percent=80", {"percent": 80}),
        ("calls:percent=20", {"percent": 20}),
        ("cv:min=0.5,max=10", {"min": 0.5, "max": 10}),
        ("level:above=100,percent=50", {"above": 100, "percent": 50}),
        ("top:n=1000", {"n": 1000}),
        ("center:genes=mean,arrays=median", {"genes": "mean", "arrays": "median"}),
        ("center:arrays=median", {"genes": "none", "arrays": "median"}),
        ("center", {"genes": "mean", "arrays": "none"}),
        ("impute:k=10", {"k": 10}),
        ("log2", {"offset": 0}),
        (" Log_CPM : Prior-Count = 1 , normalize=none", {"step": "log-cpm", "prior_count": 1}),
        ("arrays:names=heat, 5 min|pH=7|007,exclude=true", {"names": ["heat, 5 min", "pH=7", "007"]}),
        ({"step": "genes", "names": [7157, "TP53"]}, {"names": ["7157", "TP53"]}),
    ],
)
def test_a_step_is_read_as_spelled_and_survives_json(spelled, options):
    recipe = Recipe.from_json([spelled])
    assert options.items() <= recipe.to_json()[0].items()
    assert Recipe.from_json(json.loads(json.dumps({"recipe": recipe.to_json()}))) == recipe


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (["log2", "tpo"], r"Step 2: there is no step 'tpo'.*top"),
        (["log2", "present:percent=120"], r"Step 2 \(present\): percent: .*100"),
        (["top:count=3"], r"Step 1 \(top\): count: no such option \(there are: n\)"),
        (["top:many"], "n: should be a valid integer"),
        (["top:n=1,n=2"], "n: is given twice"),
        (["level:above=nan"], "above: .*finite"),
        (["cv:min=3,max=2"], "min .* below max"),
        (["clip"], "give a floor"),
        (["clip:floor=3,ceiling=2"], "below ceiling"),
        (["genes"], "give names"),
        (["zero-time"], "either arrays"),
        ([{"percent": 80}], "Step 1 needs a name"),
        ([{"step": ["top"]}], "Step 1 needs a name"),
        ("log2", "a list of steps"),
        ({"steps": []}, "a list of steps"),
        (["log2"] * 51, "50 steps"),
    ],
)
def test_a_bad_recipe_is_refused_with_its_place(data, message):
    with pytest.raises(InputError, match=message):
        Recipe.from_json(data)


def test_steps_describe_themselves_without_loading_numpy():
    code = """
import sys
from analysis.selection import STEPS
for step in STEPS.values():
    assert step.title and step.summary and all(option.help for option in step.options())
    assert set(step.annotation_options) <= set(step.model_fields)
assert "numpy" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_steps_that_make_false_discoveries_are_marked():
    marked = {name for name, step in STEPS.items() if step.display}
    assert marked == {"top", "spread", "cv", "center", "standardize", "zero-time", "remove-batch", "impute"}


def test_counts_are_filtered_logged_narrowed_and_centered():
    assert proposed_recipe(Scale.COUNT) == Recipe.from_json(["expressed", "log-cpm", "top:n=2000", "center"])


@pytest.mark.parametrize("arrays", [1, 2, 6])
@pytest.mark.parametrize("scale", Scale)
def test_the_proposed_recipe_leaves_log_values_to_draw(scale, arrays):
    dataset = dataset_of(random_counts(300, arrays), scale)
    selected = apply_recipe(dataset, proposed_recipe(dataset)).dataset
    assert len(selected.genes) > 50
    assert selected.scale.is_log
    assert np.nanstd(selected.values) > 0.1


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("top:500", "top:n=500"),
        ("top:n=2,000", "top:n=2000"),
        ("Present:Percent=90%,axis=Arrays", "present:percent=90,axis=arrays"),
        ("centre:Median", "center:genes=median"),
        ("standardise:arrays", "standardize:axis=arrays"),
        ("logCPM", "log-cpm"),
    ],
)
def test_a_step_is_understood_as_people_type_it(typed, meant):
    assert Recipe.from_json([typed]) == Recipe.from_json([meant])
