"""GenePattern's RES: a description and an id, then a value and a presence call for each array."""

import re
from itertools import islice

from analysis.formats.layout import Layout
from analysis.formats.table import Record, Table


def is_res(names: list[str]) -> bool:
    return [name.lower() for name in names[:2]] == ["description", "accession"] and not any(names[3::2])


def res_layout(table: Table, header: Record, names: list[str]) -> Layout:
    """Under the header stand the arrays' descriptions, if any, and then the number of genes."""
    layout = Layout("RES", names + [""] * (len(names) % 2), header, description=0)
    for record in islice(table.records(header), 2):
        if record.filled == 1 and re.fullmatch(r"\d{1,9}", record.cells[0].strip()):
            layout.header, layout.gene_count = record._replace(line=header.line), int(record.cells[0])
    return layout
