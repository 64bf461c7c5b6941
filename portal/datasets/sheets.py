"""Changes a dataset's sample sheet or gene table. Every change is a new revision."""

from collections.abc import Mapping, Sequence

from analysis.errors import InputError
from portal.datasets.models import Dataset, Revision, Side
from portal.datasets.revisions import make_current, revising
from portal.datasets.texts import keep_text
from portal.owned import tidy_name

Columns = Mapping[str, Sequence[str]]


def add_array_column(
    dataset: Dataset, name: str, values_by_source_position: Mapping[int, str], of: Revision | None = None
) -> str:
    """Returns the column's heading, which is numbered if the name is taken. Other arrays are left blank.

    `of` is the revision that the positions count in, such as a job's, if not the dataset's present one.
    """
    from analysis.formats.cells import distinct_names

    if not tidy_name(name):
        raise InputError("A column needs a name.")
    with revising(dataset):
        dataset.revision.check_read()
        arrays = dataset.revision.load().arrays
        if of and of.reading_id != dataset.revision.reading_id and of.load_as_read().arrays.ids != arrays.ids:
            raise InputError("The dataset has been read again since, and has other arrays now.")
        heading = distinct_names([*arrays.annotations, tidy_name(name)])[-1]
        column = [values_by_source_position.get(position, "") for position in range(len(arrays))]
        save_sheet(dataset, "arrays", {**arrays.annotations, heading: column})
    return heading


def save_sheet(
    dataset: Dataset, side: Side, columns: Columns, unpaired: Mapping[str, str] | None = None
) -> None:
    """`columns` are all the side's annotations. Call it inside `revising`, with what was loaded there."""
    before = dataset.revision
    revision = Revision.objects.create(
        dataset=dataset,
        reading=before.reading,
        before=before,
        options=before.options,
        sheets=before.sheets | {side: kept_columns(dataset, columns)},
        unpaired=before.unpaired if unpaired is None else unpaired,
    )
    make_current(dataset, revision)


def kept_columns(dataset: Dataset, columns: Columns) -> list[list[str]]:
    return [
        [heading.replace("\0", ""), keep_text(dataset.home, list(cells))]
        for heading, cells in columns.items()
    ]
