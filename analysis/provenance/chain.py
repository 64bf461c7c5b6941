"""The chain of events that led to a result, oldest first, and the methods paragraph that tells it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from analysis.methods import METHODS
from analysis.methods.method import GENE_LIST, MATRIX, Input
from analysis.provenance.method_wording import METHOD_SENTENCES, Result
from analysis.provenance.record import Event, Origin, Record, Shape
from analysis.provenance.step_wording import joined, step_clause
from analysis.scale import Scale
from analysis.selection import Recipe
from analysis.selection.filter_steps import Top
from analysis.wording import counted, listed

MOST_EVENTS = 2000  # combinations of combinations would double a chain each time

_VALUES = {
    Scale.LOG_RATIO: "log ratios",
    Scale.RATIO: "ratios",
    Scale.LOG_INTENSITY: "log intensities",
    Scale.INTENSITY: "intensities",
    Scale.COUNT: "read counts",
    Scale.TPM: "TPM or FPKM values",
}
_SEQUENCED = (Scale.COUNT, Scale.TPM)


def chain_of(record: Record) -> list[Event]:
    method, events = METHODS[record.method], []
    if method.takes_matrix:
        origin = record.inputs[MATRIX.name]
        events += origin.history or _given_matrix(origin, record)
        events += step_events(Recipe.from_json(record.recipe), record.shapes)
    for declared in method.inputs:
        if declared is not MATRIX and declared.name in record.inputs:
            events += _further_input(declared, record)
    settings = {name: value for name, value in record.params.items() if name != "randomize_seed"}
    libraries = ", ".join(f"{name} {version}" for name, version in record.libraries.items())
    return [
        *events,
        Event(title=method.title, detail=in_words(settings)),
        Event(title=f"Concolor {record.version}", detail=libraries),
    ]


def paragraph_of(record: Record, folder: Path) -> str:
    """`folder` holds the result. What lies behind a gene list or a combined dataset is left to the chain."""
    params = METHODS[record.method].params.parse(record.params)
    told = [event.sentence for event in chain_of(record) if event.sentence and not event.depth]
    told += METHOD_SENTENCES[record.method](params, Result(record, folder))
    paragraph = " ".join([*told, f"The analysis was done with Concolor {record.version}."])
    is_sequencing = record.scale in _SEQUENCED or any(
        f"were {_VALUES[s]} for" in paragraph for s in _SEQUENCED
    )
    return _of_samples(paragraph) if is_sequencing else paragraph


def reading_event(shape: Shape | None, scale: str, options: Mapping[str, Any], format: str = "") -> Event:
    values = _VALUES[Scale(scale)] if scale else ""
    corrected = f"corrected: {in_words(options)}" if options else ""
    return Event(
        title="Read",
        detail="; ".join(filter(None, (format, values, corrected))),
        sentence=f"The data were {values} for {in_numbers(shape)}." if shape else "",
        shape=shape,
    )


def step_events(recipe: Recipe, shapes: Sequence[Shape]) -> list[Event]:
    """`shapes` are those before the first step and after each, if they are known."""
    changes, events = pairwise(shapes), []
    for step in recipe.steps:
        before, after = next(changes, (None, None))
        clause = step_clause(step)
        is_told = isinstance(step, Top) and after and after[0] == step.n
        sentence = f"{clause}{'' if is_told else _leaving(before, after)}."
        events.append(Event(title=step.title, detail=f"{clause}.", sentence=sentence, shape=after))
    return events


def leading_into(event: Event, branches: Iterable[Sequence[Event]]) -> list[Event]:
    """The branches, one level deeper, and then the event. Past a limit the deepest levels are dropped."""
    deeper = [each.model_copy(update={"depth": each.depth + 1}) for branch in branches for each in branch]
    if len(deeper) > MOST_EVENTS:
        cut = sorted(each.depth for each in deeper)[MOST_EVENTS]
        gap = Event(title="Earlier events", detail="There are too many to keep.", depth=cut)
        deeper = [gap, *(each for each in deeper if each.depth < cut)]
    return [*deeper, event]


def in_numbers(shape: Shape) -> str:
    return f"{counted(shape[0], 'gene')} on {counted(shape[1], 'array')}"


def in_words(settings: Mapping[str, Any]) -> str:
    def word(value: Any) -> str:
        if isinstance(value, bool):
            return "yes" if value else "no"
        return listed([*map(str, value)]) if isinstance(value, list) else str(value)

    given = {name: value for name, value in settings.items() if value not in (None, [])}
    return " · ".join(f"{name.replace('_', ' ')}: {word(value)}" for name, value in given.items())


def _of_samples(paragraph: str) -> str:
    """A sequencing library is no array. Names, which stand in quotes, stay as they are."""
    words = {"array": "sample", "Array": "Sample"}
    return re.sub(r"“[^”]*”|\b[Aa]rray(?=s?\b)", lambda found: words.get(found[0], found[0]), paragraph)


def _leaving(before: Shape | None, after: Shape | None) -> str:
    sides = zip(before or (), after or (), ("gene", "array"), strict=False)
    left = [counted(has, noun) for had, has, noun in sides if had != has]
    return f", which left {joined(left)}" if left else ""


def _given_matrix(origin: Origin, record: Record) -> list[Event]:
    shape = record.shapes[0] if record.shapes else None
    return [
        Event(title="Input", files=origin.files),
        reading_event(shape, record.scale, origin.reading_options),
    ]


def _further_input(declared: Input, record: Record) -> list[Event]:
    origin = record.inputs[declared.name]
    *earlier, last = origin.history or [Event(title="")]
    told: dict[str, Any] = {"title": declared.name.replace("_", " ").capitalize(), "files": origin.files}
    if declared is GENE_LIST:
        before, after = record.shapes[-2:] or (None, None)
        restricted = f"The analysis was restricted to the genes of a list{_leaving(before, after)}."
        told |= {"sentence": f"{restricted} {last.sentence}".strip(), "shape": after}
    elif declared.name == "regulators":
        told["sentence"] = "Only the genes of a given list could be regulators."
    elif declared.name != GENE_LIST.name:
        told["sentence"] = ""  # the method's own sentences tell of it
    return [*earlier, last.model_copy(update=told)]
