"""Small studies with a sample sheet, uploaded and analysed."""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from analysis.dataset import Axis
from analysis.formats import write
from portal.results.work import start_method
from tests.analysis.statistics.experiments import log_values, sheet
from tests.portal.fixtures import make_dataset, run_jobs

MARKUP = "<img src=x>"


def upload(owner, dataset):
    with tempfile.TemporaryDirectory() as folder:
        write(dataset, path := Path(folder, "study.gct"))
        return make_dataset(owner, path.read_bytes(), path.name)


def study(owner):
    """The first 20 of 200 genes rise in the treated arrays; the last has no treated value."""
    arrays = sheet(
        treatment=["untreated"] * 8 + ["drug"] * 8, site="nnnnnnns" + "nsssssss", time=[0, 1, 2, 4] * 4
    )
    dataset = log_values(arrays, 200, changed=range(8, 16))
    dataset.values[-1, 8:] = np.nan
    dataset.values[20:30] += np.tile([0, 1, 2, 3], 4)
    dataset.values[30:35] += np.tile([0, 5, 3, 0], 4)
    symbols = [MARKUP, *(f"SYM{gene}" for gene in range(1, 200))]
    return upload(owner, replace(dataset, genes=Axis.of(dataset.genes.ids, annotations={"symbol": symbols})))


def analysed(dataset, method, recipe=(), **params):
    job = start_method(dataset.owner, dataset, method, params, list(recipe))
    run_jobs()
    job.refresh_from_db()
    assert job.is_done, job.error
    return job


def comparison(owner, recipe=()):
    return analysed(study(owner), "compare", recipe, by="treatment", baseline="untreated", experiment="drug")
