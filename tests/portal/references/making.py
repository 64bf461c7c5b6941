"""Small references for the fixtures' 30 genes, g0 to g29."""

import numpy as np
from django.core.files.base import ContentFile

from portal.genelists.lists import save_list
from portal.references.indexing import upload_reference
from portal.results.work import start_method
from tests.portal.fixtures import run_jobs

EARLY = [f"g{i}" for i in range(10)]
GMT = "early\tna\t" + "\t".join(EARLY) + "\nlate\tna\t" + "\t".join(f"g{i}" for i in range(8, 40)) + "\n"
SYMBOLS = "Gene ID\tSymbol\n" + "".join(f"g{i}\tSYM{i}\n" for i in range(30))


def fasta():
    """The first ten genes have TGACGTCA, 48 bases before them."""
    random = np.random.default_rng(0).choice([*"ACGT"], (30, 2, 40))
    return "".join(
        f">g{i}\n{''.join(before)}{'TGACGTCA' * (i < 10)}{''.join(after)}\n"
        for i, (before, after) in enumerate(random)
    )


def make_reference(user, content=GMT, name="sets.gmt", **options):
    reference = upload_reference(user, [ContentFile(content.encode(), name)], **options)
    run_jobs()
    reference.refresh_from_db()
    return reference


def run_on_list(user, method, ids=EARLY, source=None, params=None, **inputs):
    inputs = {"gene_list": save_list(user, "mine", ids, "", source).id, **inputs}
    job = start_method(user, None, method, params or {}, [], {name: str(id) for name, id in inputs.items()})
    run_jobs()
    job.refresh_from_db()
    assert job.is_done, job.error
    return job
