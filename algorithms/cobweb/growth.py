"""A tree while it grows: the arrays that the kernels change, and calls short enough to cancel."""

import copy
import dataclasses
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from softclust.algorithms.cobweb.crew import CLOSED, EVENT, LEAD, STARTED, Crew, Shift, work
from softclust.algorithms.cobweb.descent import NOTE_HOSTS
from softclust.algorithms.cobweb.rows import Encoding, Rows
from softclust.algorithms.cobweb.store import (
    MAX_WORKERS,
    NONE,
    PLACES_USED,
    SLOTS_USED,
    Store,
    children,
    copy_with_room,
    empty_store,
    with_length,
)
from softclust.algorithms.cobweb.tree import Tree, level_order

CELLS_A_CALL = 1 << 20  # rows × columns that NumPy is given between two reports
_OPERATIONS_A_CALL = 40_000_000  # some 20 ms
_SUBTREES = 200  # nodes with under 1 / _SUBTREES of the rows are queued
_SMALLEST_QUEUED = 16
_NO_NOTES = np.zeros(0)
_NO_FLAGS = np.zeros(0, np.int64)


class Growth:
    """Rows are first appended, then inserted. Their index here is their time of arrival."""

    bookmark: "Growth | None" = None  # a copy, made once `_bookmark_at` rows are in
    _bookmark_at = 0  # never; also what a pickled estimator without one gets

    def __init__(self, encoding: Encoding, cutoff: float, bookmark_at: int = 0) -> None:
        self._bookmark_at = bookmark_at
        self.encoding = encoding
        self.cutoff = float(cutoff)
        self.n_rows = 0
        self.order = np.zeros(0, np.int64)  # each arrival's row in the caller's table
        self.events = np.zeros(0, EVENT)
        self.store = empty_store(
            np.zeros((0, len(encoding.levels)), np.uint32),
            np.zeros((0, len(encoding.units))),
            encoding.offsets,
        )
        self._crew = Crew.idle()
        self._busy = _NO_FLAGS

    @property
    def started(self) -> int:
        """Rows inserted, with any that `take_level` has left on its way."""
        return int(self._crew.counters[STARTED])

    @property
    def position(self) -> int | None:
        """The place that an unfinished descent has reached."""
        lead = self._crew.descents[LEAD]
        return None if lead["own"] == NONE else int(lead["node"])

    def append(self, rows: Rows, order: np.ndarray) -> Iterator[None]:
        """Line up `rows` in that order, pausing now and then."""
        first, last = self.n_rows, self.n_rows + len(order)
        if last > len(self.order):
            length = max(last, 2 * first)
            self.order = with_length(self.order, length, first)
            self.events = with_length(self.events, length, first)
            self.store = self.store._replace(
                values=with_length(self.store.values, length, first),
                numbers=with_length(self.store.numbers, length, first),
            )
            self._make_room(length - self.started)
        self.order[first:last] = first + order
        chunk = CELLS_A_CALL // (rows.codes.shape[1] + rows.numbers.shape[1]) + 1
        for start in range(0, len(order), chunk):
            values, numbers = self.encoding.encode(rows.take(order[start : start + chunk]))
            where = slice(first + start, first + start + len(values))
            self.store.values[where], self.store.numbers[where] = values, numbers
            yield
        self.n_rows = last

    def widen(self, levels: np.ndarray) -> None:
        """Make room for categories that later rows bring."""
        old, new = self.encoding, dataclasses.replace(self.encoding, levels=levels)
        shifts = np.repeat(new.offsets[:-1] - old.offsets[:-1], old.levels)
        renamed = (np.arange(old.offsets[-1]) + np.append(0, shifts)).astype(np.uint32)
        slots = self.store.used[SLOTS_USED]
        counts = np.zeros((len(self.store.counts), new.offsets[-1]), np.int32)
        counts[:slots, renamed] = self.store.counts[:slots]
        values = renamed[self.store.values]
        self.store = self.store._replace(values=values, counts=counts, offsets=new.offsets)
        self.encoding = new

    def insert(self, stop: int, workers: int = 1) -> None:
        """Insert rows for some 20 ms, or up to row `stop`."""
        workers = min(workers, MAX_WORKERS)
        if self.started < self._bookmark_at:
            stop = min(stop, self._bookmark_at)
        small = max(self.started // _SUBTREES, _SMALLEST_QUEUED) if workers > 1 else 0
        shift = Shift(int(stop), _OPERATIONS_A_CALL, workers, small, self.cutoff)
        before = self.started
        self._work(shift)
        while not self._crew.is_idle() or self.started == before < stop:
            self._make_room(self.started)
            self._work(shift._replace(stop=max(self.started, before + 1)))
        if before < self.started == self._bookmark_at:
            self.bookmark = self.copy()

    def take_level(self) -> np.ndarray:
        """Take the next row, or the one on its way, down one level. Returns the kernel's notes."""
        place = self.position
        notes = np.full(NOTE_HOSTS + len(children(self.store, place or 0)), np.nan)
        shift = Shift(self.started + (place is None), 1, 1, 0, self.cutoff)
        work(self.store, self._crew, shift, 0, self.events, _NO_FLAGS, notes)
        if np.isnan(notes).all():
            self._make_room(self.started)
            return self.take_level()
        return notes

    def ids(self, places: np.ndarray | list[int] | slice) -> np.ndarray:
        """The steady ids of the nodes at `places`: their ranks in the order of serial creation."""
        made = self.events["made"][: self.started]
        first_ids = np.concatenate([[0], np.cumsum(made)])
        nodes = self.store.nodes[: self.store.used[PLACES_USED]][places]
        return (first_ids[nodes["born"]] + nodes["ordinal"]).astype(np.int32)

    def snapshot(self, share_store: bool = False, pause: Callable[[], object] = bool) -> Tree:
        """The tree as it stands. One that shares the store is void once more rows go in."""
        ids, leaves = self.ids(slice(None)), self.events["leaf"][: self.started].copy()
        if self.position is not None:
            leaves[-1] = self.position
        pause()
        places, parents = level_order(self.store)
        pause()
        store = self.store if share_store else empty_store(*self.store[:3])
        order = self.order[: self.started]
        tree = Tree(ids[places], parents, ids[leaves], order, self.n_rows, self.encoding, store)
        if share_store:
            pause()
            tree.adopt_places(places)
        return tree

    def copy(self, spare_rows: int = 0) -> "Growth":
        """A copy, between rows, that shares the rows and the events, which never change."""
        twin = copy.copy(self)
        twin._crew, twin._busy = Crew.idle(self.started), _NO_FLAGS
        twin._make_room(spare_rows)
        return twin

    def __copy__(self) -> "Growth":
        twin = object.__new__(Growth)
        twin.__dict__.update(self.__dict__)
        return twin

    def __getstate__(self) -> dict[str, Any]:
        return self.copy().__dict__  # without the spare room

    def _make_room(self, rows: int) -> None:
        has_categories = self.store.values.shape[1] > 0
        slots = 3 * rows // self.store.members.shape[1] if has_categories else 0
        self.store = copy_with_room(self.store, 2 * rows, slots)

    def _work(self, shift: Shift) -> None:
        store: Store = self.store
        if shift.workers == 1:
            work(store, self._crew, shift, 0, self.events, _NO_FLAGS, _NO_NOTES)
            return
        if len(self._busy) < len(store.nodes):
            self._busy = with_length(self._busy, len(store.nodes), len(self._busy))

        def work_as(worker: int) -> None:
            try:
                work(store, self._crew, shift, worker, self.events, self._busy, _NO_NOTES)
            finally:
                self._crew.counters[CLOSED] = 1

        self._crew.counters[CLOSED] = 0
        with ThreadPoolExecutor(shift.workers - 1) as pool:
            helpers = pool.map(work_as, range(1, shift.workers))
            work_as(0)
            list(helpers)
