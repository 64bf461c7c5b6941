"""Parses the command line, runs the command, and turns a refusal into one message."""

import argparse
import sys
from collections.abc import Sequence

import analysis
from analysis.errors import InputError
from analysis.garbage import collect_rarely
from concolor import commands, references, server, spots
from concolor.options import Parser


def build_parser() -> argparse.ArgumentParser:
    parser = Parser(prog="concolor", description="Filter, cluster and explore gene-expression data.")
    parser.add_argument("--version", action="version", version=f"concolor {analysis.__version__}")
    subparsers = parser.add_subparsers(required=True, title="commands", metavar="COMMAND")
    for group in (server, references, commands, spots):
        group.add_commands(subparsers)
    return parser


def main(arguments: Sequence[str] | None = None) -> None:
    try:
        given = build_parser().parse_args(arguments)
        if arguments is None:  # otherwise the process is somebody else's
            collect_rarely()
        given.run(given)
    except InputError as error:
        sys.exit(f"concolor: {error}")
    except OSError as error:
        sys.exit(f"concolor: {error.filename}: {error.strerror}" if error.filename else f"concolor: {error}")
    except MemoryError:
        sys.exit("concolor: Out of memory. Keep fewer genes, for example with --step top:n=5000.")
    except KeyboardInterrupt:
        sys.exit(130)
