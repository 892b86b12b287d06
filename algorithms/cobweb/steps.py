"""Growing a tree from a table: the one loop behind the window, command line and estimator."""

import contextlib
import threading
import time
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import partial

import numpy as np

from softclust.algorithms.cobweb.growth import Growth
from softclust.algorithms.cobweb.operators import Operator
from softclust.algorithms.cobweb.rows import Encoding, Rows
from softclust.algorithms.cobweb.settings import CobwebSettings
from softclust.algorithms.cobweb.store import top_utility
from softclust.algorithms.cobweb.tree import Tree
from softclust.algorithms.jit import thread_count
from softclust.algorithms.progress import Progress, silent

Levels = Sequence[int] | np.ndarray
_PARALLEL_FROM = 10_000  # rows in the tree; a smaller one has too few subtrees to share out
_RETRY_AFTER = 8  # calls on the slower number of threads before the other is timed again


@dataclass(frozen=True, eq=False)
class CobwebRun:
    """A finished run. Entry t of each array is about the row that arrived t-th, from 0."""

    rows: Rows
    settings: CobwebSettings
    tree: Tree
    operators: np.ndarray  # uint8: the `Operator` bits of its descent
    utilities: np.ndarray  # the top-level category utility after it
    concept_counts: np.ndarray  # after it
    operations: int  # arithmetic done to grow this tree
    bookmark: Growth | None = None  # the tree part-grown, if `fit` was asked to keep it

    @property
    def order(self) -> np.ndarray:
        return self.tree.order

    @property
    def category_utility(self) -> float:
        return float(self.utilities[-1])

    @property
    def n_concepts(self) -> int:
        return self.tree.n_concepts

    def arrivals_with(self, operators: Operator) -> np.ndarray:
        """The t, ascending, of each row whose descent used any of `operators`."""
        return np.flatnonzero(self.operators & np.uint8(operators) != 0)


def fit(
    rows: Rows,
    levels: Levels,
    settings: CobwebSettings = CobwebSettings(),  # noqa: B008 (frozen)
    progress: Progress = silent,
    parallel_insertion: bool | None = None,
    bookmark_at: int = 0,
) -> CobwebRun:
    """Grow `settings.n_init` trees, side by side on the threads, and keep the best.

    `parallel_insertion` forces one tree onto all the threads, or forbids that. By default it is
    used while it pays. The tree is the same either way. A copy kept after `bookmark_at` rows
    spares `Replay` from growing those again.
    """
    encoding = Encoding.of(rows, levels, settings.acuity)
    progress("Growing the tree", 0.0)
    growth = follow(grow(rows, encoding, settings, parallel_insertion, bookmark_at), progress)
    pause = partial(progress, "Growing the tree", 1.0)
    tree = growth.snapshot(True, pause)
    pause()
    events = growth.events[: growth.n_rows]
    return CobwebRun(
        rows,
        settings,
        tree,
        events["operators"].astype(np.uint8),
        events["top_utility"].copy(),
        np.cumsum(events["made"] - events["removed"], dtype=np.int32),
        int(events["operations"].sum()),
        growth.bookmark,
    )


def follow(steps: Generator[float, None, Growth], progress: Progress = silent) -> Growth:
    """Run a step generator to its end."""
    with contextlib.closing(steps):  # so that a cancelled run stops its threads at once
        while True:
            try:
                share = next(steps)
            except StopIteration as end:
                return end.value
            progress("Growing the tree", share)


def grow(
    rows: Rows,
    encoding: Encoding,
    settings: CobwebSettings,
    parallel_insertion: bool | None = None,
    bookmark_at: int = 0,
) -> Generator[float, None, Growth]:
    """Yield the share done every 20 ms or so, and return the best of the orders' trees."""
    threads = thread_count(settings.threads)
    abreast = 1 if parallel_insertion else threads
    best = None
    for first in range(0, settings.n_init, abreast):
        attempts = range(first, min(first + abreast, settings.n_init))
        growths = [Growth(encoding, settings.cutoff, bookmark_at) for _ in attempts]
        each = 1 if parallel_insertion is False else threads // len(attempts)
        running = [
            extend(growth, rows, settings, attempt, each, bool(parallel_insertion))
            for attempt, growth in zip(attempts, growths, strict=True)
        ]
        for _ in _side_by_side(running):
            inserted = sum(growth.started for growth in growths)
            yield (first + inserted / rows.n_rows) / settings.n_init
        finished = growths if best is None else [best, *growths]
        best = max(finished, key=lambda growth: top_utility(growth.store))
    assert best is not None
    return best


def _side_by_side(running: list[Iterator[bool]]) -> Iterator[bool]:
    """Run the first here, passing on its pauses, and each of the others freely on a thread."""
    abandoned = threading.Event()

    def finish(steps: Iterator[bool]) -> None:
        while not abandoned.is_set() and next(steps, False):
            pass

    with ThreadPoolExecutor(len(running)) as pool:
        others = [pool.submit(finish, steps) for steps in running[1:]]
        try:
            yield from running[0]
            while wait(others, 0.02).not_done:
                yield True
        finally:
            abandoned.set()
    for other in others:
        other.result()


def extend(
    growth: Growth,
    rows: Rows,
    settings: CobwebSettings,
    attempt: int,
    threads: int,
    always_parallel: bool = False,
) -> Iterator[bool]:
    """Add a batch of rows to a tree, yielding True at each pause."""
    order = np.arange(rows.n_rows)
    if settings.shuffle or attempt > 0:
        np.random.default_rng([settings.seed, attempt, growth.n_rows]).shuffle(order)
    for _ in growth.append(rows, order):
        yield True
    # The tree does not depend on the threads, so the clock may choose them: a second thread loses
    # on shallow trees and on a busy machine.
    speeds = {threads: np.inf, 1: np.inf}
    calls = 0
    while growth.started < growth.n_rows:
        stop, workers = growth.n_rows, threads
        if not always_parallel and threads > 1:
            calls += 1
            choose = min if calls % _RETRY_AFTER == 0 else max
            workers = choose(speeds, key=speeds.__getitem__)
            if growth.started < _PARALLEL_FROM:
                stop, workers = min(stop, _PARALLEL_FROM), 1
        before, clock = growth.started, time.perf_counter()
        growth.insert(stop, workers)
        if before >= _PARALLEL_FROM:
            speeds[workers] = (growth.started - before) / (time.perf_counter() - clock)
        yield True
