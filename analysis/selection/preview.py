"""What each step of a recipe would leave, fast enough to ask on every keystroke.

A change to one step leaves the steps before it as they were, so their results are cached. On large data,
the costliest steps are only sketched, and whatever follows them is marked as an estimate.
"""

from collections import OrderedDict
from collections.abc import Hashable
from dataclasses import dataclass
from threading import Lock

import numpy as np
from pydantic import BaseModel

from analysis.dataset import Axis, Dataset
from analysis.errors import InputError
from analysis.scale import Scale
from analysis.selection.apply import apply_recipe, check_something_left, run_step
from analysis.selection.histogram import Histogram, has_long_tail, histogram
from analysis.selection.outcome import Outcome
from analysis.selection.recipe import Recipe, step_error
from analysis.selection.step import Step
from analysis.selection.transform_steps import Impute, Quantile

CACHE_BYTES = 300 * 2**20

_EXACT_QUANTILE_CELLS = 3e6
_EXACT_IMPUTE_PRODUCTS = 1e9


class StepPreview(BaseModel, frozen=True):
    step: str
    genes: int | None = None  # None if the step was refused outright
    arrays: int | None = None
    notes: list[str] = []
    refusal: str | None = None
    histogram: Histogram | None = None
    estimated: bool = False  # this step or an earlier one was only sketched


@dataclass(frozen=True)
class Preview:
    steps: list[StepPreview]  # ends at the first refusal
    dataset: Dataset | None  # None after a refusal. For display and size checks: it may be a sketch

    @property
    def refusal(self) -> str | None:
        return self.steps[-1].refusal if self.steps else None


class PrefixCache:
    """Previews of recipe prefixes; the least recently used go first. Safe to share among threads."""

    def __init__(self, limit: int = CACHE_BYTES) -> None:
        self.limit = limit
        self._entries: OrderedDict[Hashable, tuple[Preview, int]] = OrderedDict()
        self._lock = Lock()

    @property
    def size(self) -> int:
        return sum(size for _, size in self._entries.values())

    def get(self, key: Hashable) -> Preview | None:
        with self._lock:
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def put(self, key: Hashable, preview: Preview, size: int) -> None:
        if size <= self.limit:
            with self._lock:
                self._entries[key] = preview, size
                while self.size > self.limit:
                    self._entries.popitem(last=False)


_shared_cache = PrefixCache()


def preview_recipe(
    dataset: Dataset, recipe: Recipe, key: Hashable | None = None, cache: PrefixCache = _shared_cache
) -> Preview:
    """`key` must change whenever the dataset does, annotations included. Without one, nothing is cached."""
    preview = Preview([], dataset)
    # Every prefix is looked up, so that the early ones are not the first to be forgotten.
    for length in range(1, len(recipe.steps) + 1):
        preview = cache.get((key, recipe.steps[:length])) or preview
    while preview.dataset is not None and len(preview.steps) < len(recipe.steps):
        prefix = recipe.steps[: len(preview.steps) + 1]
        preview = _extend(preview.steps, preview.dataset, prefix[-1])
        if key is not None and preview.dataset is not None:
            cache.put((key, prefix), preview, _bytes(preview.dataset, prefix))
    return preview


def warm_up() -> None:
    """Loads the steps' kernels, so that a process's first preview does not wait for them."""
    values, arrays = np.arange(20.0, 32.0).reshape(3, 4), Axis.of("wxyz", annotations={"batch": "1122"})
    counts = Dataset(values, Axis.of("abc"), arrays, Scale.COUNT, calls=values > 25)
    steps = ["level:above=0", "expressed", "log-cpm", "quantile", "remove-batch", "collapse", "center"]
    apply_recipe(counts, Recipe.from_json([*steps, "center:arrays=mean", "zero-time:arrays=w"]))


def _extend(done: list[StepPreview], dataset: Dataset, step: Step) -> Preview:
    shown = StepPreview(step=step.name)
    try:
        sketched = _sketch(dataset, step)
        outcome = sketched or run_step(dataset, step)
        shown = _describe(step, outcome, sketched is not None or any(earlier.estimated for earlier in done))
        check_something_left(dataset, outcome)
    except InputError as error:
        refusal = str(step_error(len(done) + 1, step.name, error))
        return Preview([*done, shown.model_copy(update={"refusal": refusal})], None)
    return Preview([*done, shown], outcome.dataset)


def _sketch(dataset: Dataset, step: Step) -> Outcome | None:
    """Neither step changes the shape, so its own counts are right even so."""
    genes, arrays = dataset.shape
    if isinstance(step, Quantile) and genes * arrays > _EXACT_QUANTILE_CELLS:
        return Outcome(dataset)
    if (
        isinstance(step, Impute)
        and genes**2 * arrays > _EXACT_IMPUTE_PRODUCTS
        and np.isnan(dataset.values).any()
    ):
        from analysis.selection.impute import sketch  # brings in the clustering engine

        return sketch(dataset, step)
    return None


def _describe(step: Step, outcome: Outcome, estimated: bool) -> StepPreview:
    drawn = None
    if tested := outcome.tested:
        log_axis = min(tested.thresholds, default=1) > 0 and has_long_tail(tested.statistic)
        drawn = histogram(tested.label, tested.statistic, tested.thresholds, log_axis)
    genes, arrays = outcome.dataset.shape
    notes = list(outcome.notes)
    return StepPreview(
        step=step.name, genes=genes, arrays=arrays, notes=notes, histogram=drawn, estimated=estimated
    )


def _bytes(dataset: Dataset, prefix: tuple[Step, ...]) -> int:
    """Roughly what an entry keeps alive: values, calls, text, histograms and the steps' own lists."""
    texts = sum(len(axis) * (len(axis.annotations) + 1) for axis in (dataset.genes, dataset.arrays))
    calls = 0 if dataset.calls is None else dataset.calls.nbytes
    names = sum(len(value) for step in prefix for _, value in step if isinstance(value, tuple | str))
    return dataset.values.nbytes + calls + 80 * (texts + names) + 100_000
