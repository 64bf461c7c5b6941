"""The analysis commands and their options. What they do is in `actions`, loaded only when one runs."""

from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from analysis.formats.options import ReadOptions
from analysis.methods import METHODS
from analysis.methods.method import Method
from analysis.params import flag
from analysis.render.figure_options import FigureOptions
from analysis.render.view import Colouring
from analysis.selection import STEPS
from concolor.options import Parser, add_options

_MATRIX_HELP = "The matrix, or several files that belong together, such as one for each sample."
_TABLE_HELP = "The file to write: .pcl, .tsv, .csv, .gct or .xlsx."


def add_commands(commands: Any) -> None:
    def add(name: str, summary: str, fill: Any, action: str, module: str = "actions") -> None:
        parser = commands.add_parser(name, help=summary, description=summary, fill=fill)
        parser.set_defaults(run=lambda given: resolve_name(f"concolor.{module}:{action}")(given))

    for method in METHODS.values():
        add(method.name, method.summary, partial(_method_options, method), "analyse")
    add("convert", "Write a matrix in another format, after a recipe if given.", _convert_options, "convert")
    add("combine", "Join matrices side by side, by gene id.", _combine_options, "combine_files")
    add("figure", "Draw a result, or TreeView files, as PNG, SVG or PDF.", _figure_options, "draw")
    add("replay", "Make a result again from its run.json, and check it.", _replay_options, "replay", "replay")


def _method_options(method: Method[Any], parser: Parser) -> None:
    parser.set_defaults(method=method)
    first, *further = method.inputs
    if method.takes_matrix:
        parser.add_argument("inputs", metavar="IN", type=Path, nargs="+", help=_MATRIX_HELP)
    else:
        parser.add_argument("inputs", metavar=first.kind.upper(), type=Path, nargs=1, help=first.help)
    parser.add_argument(
        "-o", "--output", metavar="DIR", type=Path, required=True, help="The result's folder."
    )
    for each in further:
        text = each.help + " Repeat it for files that belong together." * (each.kind == "reference")
        parser.add_argument(
            flag(each.name), metavar="FILE", type=Path, action="append", required=each.required, help=text
        )
    if method.takes_matrix:
        parser.add_argument(
            "--stem", metavar="NAME", help="Name the result files after this, and not after IN."
        )
    add_options(parser, "method", method.params)
    _shared_options(parser, recipe=method.takes_matrix, matrix=method.takes_matrix)


def _convert_options(parser: Parser) -> None:
    parser.add_argument("inputs", metavar="IN", type=Path, nargs="+", help=_MATRIX_HELP)
    parser.add_argument("output", metavar="OUT", type=Path, help=_TABLE_HELP)
    _shared_options(parser)


def _combine_options(parser: Parser) -> None:
    parser.add_argument("inputs", metavar="IN", type=Path, nargs="+", help="The matrices.")
    parser.add_argument("-o", "--output", metavar="OUT", type=Path, required=True, help=_TABLE_HELP)
    parser.add_argument(
        "--keep",
        choices=("shared", "all"),
        default="shared",
        help="The genes that all have (default), or any.",
    )
    _shared_options(parser)


def _figure_options(parser: Parser) -> None:
    parser.add_argument(
        "inputs", metavar="IN", type=Path, nargs="+", help="A result's folder, or a .cdt with its trees."
    )
    parser.add_argument(
        "-o", "--output", metavar="OUT", type=Path, required=True, help="A .png, .svg or .pdf."
    )
    parser.add_argument("--view", metavar="FILE", type=Path, help="Orders, labels, tracks and cuts, as JSON.")
    add_options(parser, "figure", FigureOptions, without=("format",))
    add_options(parser, "colours", Colouring)
    _shared_options(parser, recipe=False)


def _replay_options(parser: Parser) -> None:
    parser.add_argument("record", metavar="RUN.json", type=Path, help="The record of the run.")
    inputs = "The files that it was made from, or folders that hold them: in any order, and under any name."
    parser.add_argument("inputs", metavar="INPUT", type=Path, nargs="*", help=inputs)
    parser.add_argument(
        "-o", "--output", metavar="DIR", type=Path, required=True, help="The result's folder."
    )
    _shared_options(parser, recipe=False, matrix=False)


def _shared_options(parser: Parser, recipe: bool = True, matrix: bool = True) -> None:
    parser.add_argument("--overwrite", action="store_true", help="Replace earlier output.")
    if recipe:
        group = parser.add_argument_group("recipe")
        group.add_argument("--recipe", metavar="FILE", type=Path, help="A saved recipe, or a run.json.")
        steps = f"A step, after those of --recipe; may be repeated. Steps: {', '.join(STEPS)}."
        group.add_argument("--step", metavar="NAME:KEY=VALUE,…", action="append", default=[], help=steps)
    if matrix:
        group = parser.add_argument_group("annotations")
        group.add_argument("--samples", metavar="SHEET", type=Path, help="A table that describes the arrays.")
        group.add_argument(
            "--gene-table", metavar="SHEET", type=Path, help="A table that describes the genes."
        )
        add_options(parser, "reading", ReadOptions)
