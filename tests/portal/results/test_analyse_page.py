import re

import pytest

from analysis.params import ParamsError
from analysis.selection import STEPS
from portal.jobs.models import Job
from portal.results.forms import Fieldset
from tests.portal.fixtures import make_dataset, make_result


def run(client, dataset, form):
    return client.post(f"/datasets/{dataset.id}/analyse", {"method": "cluster", **form})


def steps_in(page):
    return re.findall(r'name="step" value="([\w-]+) step', page.text)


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
    assert re.search(
        r'id="a-percent-help"><span class="field-error">Should be less than or equal to 100', page
    )
    assert re.search(r'id="b-n-help"><span class="field-error">Needs a value', page)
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
    assert "<option selected>single" in page.text
    assert (
        as_stranger.get(f"/datasets/{make_dataset(stranger).id}/analyse?from={earlier.id}").status_code == 404
    )


@pytest.mark.parametrize("step", STEPS.values(), ids=STEPS)
def test_a_step_left_as_the_page_shows_it_has_its_defaults(step):
    shown = Fieldset(step, "s").fields
    sent = Fieldset.submitted(
        step, "s", {field.name: field.text for field in shown if field.value is not False}
    )
    try:
        defaults = step.parse({})
    except ParamsError as error:
        assert sent.problems.keys() == error.problems.keys()
    else:
        assert step.parse(sent.values) == defaults
