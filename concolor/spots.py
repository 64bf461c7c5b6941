"""The command that turns scanner files into a matrix."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from analysis.spots.options import SpotOptions
from concolor.options import Parser, add_options, parse_options

_SUMMARY = "Filter and normalise the spots of two-colour arrays, and write them as a matrix."


def add_commands(commands: Any) -> None:
    commands.add_parser("spots", help=_SUMMARY, description=_SUMMARY, fill=_options).set_defaults(run=_run)


def _options(parser: Parser) -> None:
    files = "GenePix, SMD, Agilent, ScanAlyze or Spot files, with any GAL files, or a zip of them."
    table = "The file to write: .pcl, .tsv, .csv, .gct or .xlsx."
    parser.add_argument("inputs", metavar="FILE", type=Path, nargs="+", help=files)
    parser.add_argument("-o", "--output", metavar="OUT", type=Path, required=True, help=table)
    parser.add_argument("--overwrite", action="store_true", help="Replace earlier output.")
    add_options(parser, "spots", SpotOptions)


def _run(given: argparse.Namespace) -> None:
    from analysis.formats import write
    from analysis.spots.reading import read_arrays
    from analysis.spots.retrieval import retrieve
    from concolor.inputs import say
    from concolor.outputs import new_file

    options = parse_options(given, SpotOptions)
    with (
        new_file(given.output, given.overwrite, given.inputs) as path,
        TemporaryDirectory(prefix="concolor-") as scratch,
    ):
        found = read_arrays(given.inputs, Path(scratch))
        retrieved = retrieve(found.arrays, options)
        write(retrieved.dataset, path)
    say([*found.notes, *retrieved.notes])
    print("Wrote {:,} genes × {:,} arrays to {}".format(*retrieved.dataset.shape, given.output))
