import numpy as np
import pytest
from numpy.testing import assert_allclose

from analysis.errors import InputError
from tests.analysis.selection.recipes import annotated, select, values_after
from tests.r import run_r
from tests.samples import dataset_of, random_values


@pytest.mark.r
def test_batch_removal_agrees_with_limma_even_where_gaps_empty_a_batch():
    batch, group = [10, 10, 10, 2, 2, 1, 1, 1, 1, 7, 7, 10], [0, 1, 2, 0, 1, 0, 0, 1, 2, 2, 1, 0]
    values = np.vstack([random_values(200, 12, missing, seed=1) for missing in (0, 0.1, 0.5, 0.85)]) + batch
    script = """library(limma)
    design <- model.matrix(~factor(g))
    give(plain = removeBatchEffect(x, batch), kept = removeBatchEffect(x, batch, design = design))
    """
    expected = run_r(script, x=values, batch=batch, g=group)
    dataset = dataset_of(values, arrays=annotated(batch=batch, group=group))
    assert_allclose(values_after(dataset, "remove-batch"), expected["plain"], atol=1e-9)
    assert_allclose(values_after(dataset, "remove-batch:by=batch,keep=group"), expected["kept"], atol=1e-9)


@pytest.mark.parametrize(
    ("step", "message"),
    [("remove-batch:by=day,keep=strain", "confounded"), ("remove-batch:by=tube", "its own")],
)
def test_a_batch_that_cannot_be_told_from_the_biology_is_refused(step, message):
    dataset = dataset_of(random_values(5, 4), arrays=annotated(day="1122", strain="wwmm", tube="1234"))
    with pytest.raises(InputError, match=message):
        select(dataset, step)


def test_letter_case_parts_no_batches():
    values = random_values(5, 4)
    typed, clean = (dataset_of(values, arrays=annotated(batch=batch)) for batch in ("aABb", "aabb"))
    assert_allclose(values_after(typed, "remove-batch"), values_after(clean, "remove-batch"))
