import numpy as np
import pytest

import analysis
from analysis.selection import Recipe
from analysis.selection.apply import apply_recipe
from portal.datasets.models import Dataset
from portal.datasets.sheets import add_array_column
from portal.jobs.models import Job
from tests.portal.fixtures import make_dataset, run_jobs

RECIPE = ["top:n=12", "center"]


@pytest.fixture
def post(as_owner):
    return lambda path, **body: as_owner.post(f"/api/{path}", body, content_type="application/json").json()


@pytest.fixture
def selected(dataset):
    return apply_recipe(dataset.revision.load(), Recipe.from_json(RECIPE)).dataset.values


def test_a_recipe_is_saved_reused_downloaded_and_deleted(post, dataset, as_owner):
    saved = post("recipes", name="Mine", recipe=RECIPE)
    assert post("recipes", name="Mine", recipe=[])["name"] == "Mine (2)"
    form = {"method": "cluster", "use-recipe": saved["id"]}
    steps = as_owner.post(f"/datasets/{dataset.id}/analyse", form).context["plan"].steps
    assert [step.values for step in steps] == saved["recipe"]
    file = as_owner.get(f"/api/recipes/{saved['id']}/recipe.json")
    assert Recipe.from_json(file.json()) == Recipe.from_json(RECIPE)
    as_owner.delete(f"/api/recipes/{saved['id']}")
    assert as_owner.get("/api/recipes").json()["count"] == 1


def test_a_strangers_recipe_cannot_be_used(post, stranger, as_stranger):
    form = {"method": "cluster", "use-recipe": post("recipes", name="Mine", recipe=RECIPE)["id"]}
    assert as_stranger.post(f"/datasets/{make_dataset(stranger).id}/analyse", form).status_code == 404


def test_a_wrong_recipe_is_not_saved(post):
    assert "Step 1 (top)" in post("recipes", name="Mine", recipe=["top:n=0"])["detail"]


def test_a_preview_counts_each_step_and_ends_at_one_that_leaves_nothing(post, dataset):
    answer = post(f"datasets/{dataset.id}/preview", recipe=["top:n=12", "spread:above=99", "center"])
    assert [step and step["genes"] for step in answer["steps"]] == [12, 0, None]
    assert sum(answer["steps"][0]["histogram"]["counts"]) == 30
    assert answer["refusal"].startswith("Step 2 (spread)")


def test_a_preview_follows_an_edit_to_the_sheet(post, dataset, as_owner):
    add_array_column(dataset, "Group", {0: "x"})
    ask = {"path": f"datasets/{dataset.id}/preview", "recipe": ["arrays:by=Group,names=x"]}
    assert post(**ask)["arrays"] == 1
    edit = {"cells": {"Group": {1: "x"}}}
    as_owner.patch(f"/api/datasets/{dataset.id}/sheets/arrays", edit, content_type="application/json")
    assert post(**ask)["arrays"] == 2


def test_a_selection_is_kept_as_a_dataset(post, dataset, selected):
    kept = post(f"datasets/{dataset.id}/selection", recipe=RECIPE)
    assert kept["origin"].startswith("Selected from “yeast”. Genes were ranked")
    assert "the top 12 were kept. Values were centered" in kept["origin"]
    run_jobs()
    np.testing.assert_array_equal(Dataset.objects.get(pk=kept["id"]).revision.load().values, selected)


def test_a_selection_is_written_to_a_file_that_goes_with_its_dataset(post, dataset, selected, as_owner):
    job = post(f"datasets/{dataset.id}/export", recipe=RECIPE)
    run_jobs()
    (file,) = Job.objects.get(pk=job["id"]).downloads
    assert file.name == "yeast.pcl"
    np.testing.assert_array_equal(analysis.read(file).values, selected)
    as_owner.delete(f"/api/datasets/{dataset.id}")
    as_owner.delete("/api/trash")
    assert not Job.objects.exists()
