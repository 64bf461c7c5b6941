"""Runs a method on a dataset, as the command line and the worker do."""

import polars as pl

from analysis.methods import METHODS
from analysis.methods.runner import Loaded, Origin, run_method
from analysis.selection import Recipe


def run(name, dataset, folder, **params):
    """The files' stem is x."""
    method, inputs = METHODS[name], {"matrix": Loaded(dataset, Origin(files=[]))}
    return run_method(method, method.params.parse(params), inputs, Recipe(), "x", folder)


def table(path):
    return pl.read_csv(path, separator="\t")
