"""How hot loops are compiled and shared among threads.

Every kernel is serial and releases the GIL; threads come from Python. So a kernel is safe in a web process,
heartbeats never stall, and a result cannot depend on how numba would have split the work.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar, cast

import numba
from threadpoolctl import ThreadpoolController

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")
R = TypeVar("R")

_budget: ContextVar[int | None] = ContextVar("threads", default=None)


def kernel(function: F) -> F:
    """Compiles a function. Sums may be reordered, so that they vectorise; NaN keeps its meaning."""
    jit = numba.njit(cache=True, nogil=True, fastmath={"reassoc", "contract"}, error_model="numpy")
    return cast(F, jit(function))


def thread_count() -> int:
    """The budget in force: by `threads`, else CONCOLOR_THREADS, else the cores this process may use."""
    return _budget.get() or int(os.environ.get("CONCOLOR_THREADS") or numba.config.NUMBA_NUM_THREADS)


@contextmanager
def threads(count: int) -> Iterator[None]:
    token = _budget.set(count)
    try:
        yield
    finally:
        _budget.reset(token)


def in_parallel(work: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """Maps `work` over `items` on the thread budget, with BLAS held to the thread that calls it."""
    items = list(items)
    with _native_pools().limit(limits=1, user_api="blas"):
        if len(items) < 2 or thread_count() == 1:
            return [work(item) for item in items]
        return list(_pool(thread_count()).map(work, items))


def spans(count: int, size: int) -> list[slice]:
    """Cuts 0 … count into runs of at most `size`."""
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


@cache
def _pool(size: int) -> ThreadPoolExecutor:
    # Work that is already on a pool thread stays there: waiting for the same pool would deadlock.
    return ThreadPoolExecutor(size, thread_name_prefix="concolor", initializer=_budget.set, initargs=(1,))


@cache
def _native_pools() -> ThreadpoolController:
    return ThreadpoolController()
