"""Prints docs/reference.md, from the declarations of the methods, the steps and their options."""

from collections.abc import Iterator
from inspect import cleandoc

from analysis.formats.options import ReadOptions
from analysis.methods import METHODS
from analysis.params import Option, Params
from analysis.render.figure_options import FigureOptions
from analysis.selection import STEPS

_OPENING = """# Options reference

Written by `make docs` from the code's declarations. The names are those of the API and of recipes; on the
command line, `min_overlap` is `--min-overlap`."""


def reference() -> str:
    return "\n\n".join(_sections()) + "\n"


def _sections() -> Iterator[str]:
    yield from (_OPENING, "## Methods")
    for method in METHODS.values():
        inputs = [
            f"- `{each.name}`{'' if each.required else ' (optional)'}: {each.help}" for each in method.inputs
        ]
        yield from (f"### `{method.name}`", f"{method.summary} Its inputs:", "\n".join(inputs))
        yield from _table(method.params)
    yield "## Recipe steps"
    for step in STEPS.values():
        yield from (f"### `{step.name}`", f"{step.summary} {cleandoc(step.__doc__ or '')}".strip())
        yield from _table(step)
    yield from ("## Reading a file", *_table(ReadOptions), "## Figures", *_table(FigureOptions))


def _table(params: type[Params]) -> Iterator[str]:
    if rows := [f"| `{o.name}` | {_values(o)} | {_default(o)} | {o.help} |" for o in params.options()]:
        yield "\n".join(["| Option | Values | Default | Meaning |", "|---|---|---|---|", *rows])


def _values(option: Option) -> str:
    if option.choices:
        return ", ".join(f"`{choice}`" for choice in option.choices)
    kind = {"string": "text", "array": "list", "boolean": "true or false"}.get(option.kind, option.kind)
    bounds = [
        f"{word} {bound:g}"
        for word, bound in (("from", option.minimum), ("to", option.maximum))
        if bound is not None
    ]
    return " ".join([kind, *bounds])


def _default(option: Option) -> str:
    if option.required:
        return "required"
    return "" if option.default in (None, []) else f"`{str(option.default).lower()}`"


if __name__ == "__main__":
    print(reference(), end="")
