"""The terms that a gene list has more of than chance would give it."""

from pydantic import Field

from analysis.methods.method import Input, Method, Run
from analysis.params import Params

VIEW_FILE = "view/findings.json"  # what the page of a list's result shows
BACKGROUND_FILE = "view/background.json"  # the ids that were given as the background

LIST = Input("gene_list", "list", "The genes, one a line.")
BACKGROUND = Input(
    "background",
    "list",
    "The genes that could have been in the list. Without it, all the reference's genes serve.",
    required=False,
)
ID_MAP = Input(
    "id_map",
    "reference",
    "A table or GEO platform that leads from the list's ids to names that the reference knows.",
    required=False,
)


class EnrichParams(Params):
    source: str | None = Field(
        None, description="Test only the terms of one source, such as biological process or cytoband."
    )
    min_size: int = Field(
        1,
        ge=1,
        title="Smallest term",
        description="Test only terms with at least this many background genes.",
    )
    max_size: int | None = Field(
        None, ge=1, title="Largest term", description="Test only terms with at most this many."
    )


def compute(run: Run, params: EnrichParams) -> list[str]:
    from analysis.annotation.results import write_enrichment

    return write_enrichment(run, params)


METHOD = Method(
    name="enrich",
    title="Enrichment",
    summary="Find the GO terms, pathways, domains or cytobands that a gene list is rich in.",
    inputs=(
        LIST,
        Input("annotations", "reference", "A GAF or GMT file, or a table of genes and their terms."),
        Input("ontology", "reference", "An OBO file, up which the annotations are passed.", required=False),
        BACKGROUND,
        ID_MAP,
    ),
    params=EnrichParams,
    compute=compute,
)
