import re
from urllib.parse import urlencode

import pytest
from django.http import QueryDict

from analysis.methods import METHODS
from analysis.params import ParamsError
from analysis.selection import STEPS
from portal.datasets.sheets import add_array_column
from portal.genelists.lists import save_list
from portal.jobs.models import Job
from portal.results.analyse import USUAL_ORDER
from portal.results.forms import Fieldset
from tests.portal.fixtures import make_dataset, make_result, table


def run(client, dataset, form):
    return client.post(f"/datasets/{dataset.id}/analyse", {"method": "cluster", **form})


def steps_in(page):
    return re.findall(r'name="step" value="([\w-]+) step\d', page.text)


def test_the_page_starts_from_the_recipe_for_the_scale(dataset, as_owner):
    assert steps_in(as_owner.get(f"/datasets/{dataset.id}/analyse")) == ["present"]


def test_steps_run_in_the_order_of_the_form(dataset, as_owner):
    form = {"step": ["top b", "present a"], "a-percent": "50", "b-n": " 12 ", "params-contrast": ""}
    response = run(as_owner, dataset, form | {"params-linkage": "ward"})
    job = Job.objects.results().get()
    assert response.url == job.get_absolute_url()
    top, present = job.spec["recipe"]
    assert (top["n"], present["percent"], job.spec["params"]["linkage"]) == (12, 50, "ward")


def test_an_error_stands_beside_its_field_and_what_was_typed_is_kept(dataset, as_owner):
    page = run(as_owner, dataset, {"step": ["present a", "top b"], "a-percent": "180", "b-n": ""}).text
    assert 'id="a-percent-error" class="field-error">Should be less than or equal to 100' in page
    assert 'id="b-n-error" class="field-error">Needs a value' in page
    assert 'value="180"' in page
    assert not Job.objects.results().exists()


def test_options_that_do_not_go_together_are_refused(dataset, as_owner):
    response = run(as_owner, dataset, {"params-linkage": "ward", "params-genes": "manhattan"})
    assert response.status_code == 422
    assert re.search(r'role="alert">[^<]*manhattan', response.text)


def test_change_and_run_again_starts_from_ones_own_earlier_run(dataset, as_owner, stranger, as_stranger):
    earlier = make_result(dataset, ["top:n=17"], linkage="single")
    page = as_owner.get(f"/datasets/{dataset.id}/analyse?from={earlier.id}")
    assert steps_in(page) == ["top"]
    assert 'value="17"' in page.text
    assert '<option value="single" selected>Single' in page.text
    assert (
        as_stranger.get(f"/datasets/{make_dataset(stranger).id}/analyse?from={earlier.id}").status_code == 404
    )


@pytest.mark.parametrize("step", STEPS.values(), ids=STEPS)
def test_a_step_left_as_the_page_shows_it_has_its_defaults(step):
    shown = Fieldset(step, "s").fields
    form = QueryDict(urlencode({field.name: field.text for field in shown if field.value is not False}))
    sent = Fieldset.submitted(step, "s", form)
    try:
        defaults = step.parse({})
    except ParamsError as error:
        assert sent.problems.keys() == error.problems.keys()
    else:
        assert step.parse(sent.values) == defaults


def preview(client, dataset, form):
    return client.post(f"/datasets/{dataset.id}/analyse/preview", {"method": "cluster", **form}).json()


def test_the_preview_counts_as_far_as_the_first_wrong_step(dataset, as_owner):
    answer = preview(as_owner, dataset, {"step": ["top a", "top b", "center c"], "a-n": "12", "b-n": "x"})
    assert [step["genes"] for step in answer["steps"]] == [12]
    assert (list(answer["problems"]), answer["recipe"], answer["query"]) == (["b-n"], None, None)


def test_the_previews_address_brings_the_form_back(dataset, as_owner):
    answer = preview(as_owner, dataset, {"step": ["top a"], "a-n": "12", "params-linkage": "ward"})
    plan = as_owner.get(f"/datasets/{dataset.id}/analyse?{answer['query']}").context["plan"]
    assert (plan.steps[0].values["n"], plan.options.values["linkage"]) == (12, "ward")


def test_a_step_that_leaves_nothing_is_named_and_nothing_is_run(dataset, as_owner):
    response = run(as_owner, dataset, {"step": ["present a", "spread b"], "b-above": "99"})
    assert "Step 2 (spread): leaves none of the 30 genes" in response.text
    assert not Job.objects.results().exists()


def test_what_the_method_refuses_shows_before_a_run_and_stops_it(owner, as_owner):
    narrow = make_dataset(owner, table(30, 2))
    refusal = preview(as_owner, narrow, {})["refusal"]
    assert "cannot be clustered" in refusal
    assert run(as_owner, narrow, {}).context["error"] == refusal
    assert not Job.objects.results().exists()


def test_a_gene_list_counts_towards_the_total(dataset, owner, as_owner):
    genes = save_list(owner, "Three", ["g1", "G2", "g3", "elsewhere"], "", dataset)
    assert preview(as_owner, dataset, {"gene_list": genes.id})["genes"] == 3


def test_another_method_keeps_a_changed_recipe_and_marks_what_it_leaves_out(dataset, as_owner):
    form = {"step": ["present a", "top b"], "b-n": "12"}
    page = run(as_owner, dataset, form | {"use-method": "compare"})
    assert page.context["plan"].method.name == "compare"
    assert 'value="12"' in page.text
    assert not Job.objects.results().exists()
    answer = preview(as_owner, dataset, form | {"method": "compare"})
    assert (answer["left_out"], answer["genes"]) == ([1], 30)


def test_a_recipe_that_is_still_the_proposed_one_follows_the_method(owner, as_owner):
    dataset = make_dataset(owner, table().replace(b"\t-", b"\t").replace(b"\t0.", b"\t9."))
    assert steps_in(as_owner.get(f"/datasets/{dataset.id}/analyse?method=compare")) == []
    assert steps_in(run(as_owner, dataset, {"method": "compare", "use-method": "som"})) == ["top", "center"]


def test_correlated_genes_are_sought_among_all_and_an_unknown_one_is_refused_ahead(owner, as_owner):
    dataset = make_dataset(owner, table().replace(b"\t-", b"\t").replace(b"\t0.", b"\t9."))
    assert steps_in(as_owner.get(f"/datasets/{dataset.id}/analyse?method=correlate")) == ["center"]
    refused = run(as_owner, dataset, {"method": "correlate", "params-gene": "nobody"})
    assert refused.status_code == 422 and "No gene has the id or name" in refused.text


def test_every_step_has_a_usual_place():
    assert sorted(USUAL_ORDER) == sorted(STEPS)


def test_the_repeats_offer_puts_collapse_before_the_filters(dataset, as_owner):
    assert steps_in(as_owner.get(f"/datasets/{dataset.id}/analyse?collapse=genes")) == ["collapse", "present"]


def test_annotations_are_offered_in_drop_downs(dataset, as_owner):
    add_array_column(dataset, "<dose>", {0: "high"})
    page = as_owner.get(f"/datasets/{dataset.id}/analyse", {"recipe": '["remove-batch"]'})
    by = page.context["plan"].steps[0].named["by"]
    assert [choice.label for choice in by.choices] == ["<dose>", "batch (not in the sheet)"]
    assert "<dose>" not in page.text


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_only_methods_that_take_a_matrix_have_the_page(method, dataset, as_owner):
    page = as_owner.get(f"/datasets/{dataset.id}/analyse?method={method.name}")
    assert page.status_code == (200 if method.takes_matrix else 422)
    names = re.findall(r' id="(params-\w+)"', page.text)
    assert len(names) == len(set(names))
