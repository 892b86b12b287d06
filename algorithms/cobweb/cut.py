"""A tree cut into segments, and the labels that follow from it."""

import itertools
from collections.abc import Callable
from functools import cached_property

import numpy as np

from softclust.algorithms.cobweb.predict import descend, in_chunks
from softclust.algorithms.cobweb.rows import Rows
from softclust.algorithms.cobweb.segments import Segment, choose_segments, partition_utility, united
from softclust.algorithms.cobweb.tree import Tree
from softclust.algorithms.errors import InputError
from softclust.algorithms.progress import Progress, silent

Encoded = tuple[np.ndarray, np.ndarray]


class Cut:
    """Segments numbered from the largest. Made by `cut`."""

    labels: np.ndarray  # of the table's rows, as `predict` gives them; -1 if not yet inserted
    sizes: np.ndarray

    def __init__(self, tree: Tree, concepts: list[tuple[int, ...]], utility: float) -> None:
        self.tree = tree
        self.concepts = concepts  # the ids that make each segment
        self.category_utility = utility
        self._pinned_keys = np.zeros(0, "V1")
        self._pinned_labels = np.zeros(0, np.int32)

    @property
    def k(self) -> int:
        return len(self.concepts)

    @cached_property
    def node_labels(self) -> np.ndarray:
        """The segment of each node, by id; -1 for those that span several."""
        tree = self.tree
        by_position = np.zeros(tree.n_rows, np.int32)
        for label, concepts in enumerate(self.concepts):
            for node in concepts:
                by_position[tree.first_row[node] : tree.first_row[node] + tree.size[node]] = label
        stretch = np.cumsum(np.diff(by_position, prepend=0) != 0)
        is_pure = stretch[tree.first_row] == stretch[tree.first_row + tree.size - 1]
        return np.where(is_pure & (tree.size > 0), by_position[tree.first_row], -1)

    def predict(
        self, rows: Rows, threads: int | None = None, progress: Progress = silent
    ) -> np.ndarray:
        encode = self.tree.encoding.encode
        return self._label(rows.n_rows, lambda chunk: encode(rows.take(chunk)), threads, progress)

    def _label(
        self,
        n_rows: int,
        encoded: Callable[[slice], Encoded],
        threads: int | None,
        progress: Progress,
    ) -> np.ndarray:
        store, places, ids = self.tree.statistics
        label_at = np.full(len(ids), -1, np.int32)
        for label, concepts in enumerate(self.concepts):
            label_at[places[list(concepts)]] = label
        stops, labels = label_at >= 0, np.empty(n_rows, np.int32)

        def label_chunk(chunk: slice) -> None:
            values, numbers = encoded(chunk)
            labels[chunk] = label_at[descend(store, values, numbers, stops)]
            if len(self._pinned_keys):
                keys = _keys(values, numbers)
                found = np.searchsorted(self._pinned_keys, keys) % len(self._pinned_keys)
                is_pinned = self._pinned_keys[found] == keys
                labels[chunk][is_pinned] = self._pinned_labels[found[is_pinned]]

        in_chunks(self.tree, n_rows, label_chunk, threads, progress)
        return labels

    def _settle(self, min_size: int, threads: int | None, progress: Progress) -> None:
        """Label the tree's own rows, and number the segments by the result."""
        tree, store = self.tree, self.tree.statistics.store
        pinned = np.zeros(self.k, bool)
        while True:
            labels = self._label(
                tree.n_rows, lambda at: (store.values[at], store.numbers[at]), threads, progress
            )
            sizes = np.bincount(labels, minlength=self.k)
            starved = (sizes < min_size) & ~pinned
            if not starved.any():
                break
            pinned |= starved
            self._pin(np.flatnonzero(pinned))
        by_size = np.argsort(-sizes, kind="stable")
        renumbered = np.argsort(by_size).astype(np.int32)
        self.concepts = [self.concepts[label] for label in by_size]
        self._pinned_labels = renumbered[self._pinned_labels]
        self.sizes = sizes[by_size]
        self.labels = np.full(tree.table_rows, -1, np.int32)
        self.labels[tree.order] = renumbered[labels]

    def _pin(self, labels: np.ndarray) -> None:
        """Have these segments keep, by exact match, the rows that were inserted into them."""
        tree, store = self.tree, self.tree.statistics.store
        nodes = [(node, label) for label in labels for node in self.concepts[label]]
        arrivals = np.concatenate([tree.arrivals_of(node) for node, _ in nodes])
        owners = np.concatenate([np.full(tree.size[node], label) for node, label in nodes])
        keys = _keys(store.values[arrivals], store.numbers[arrivals])
        self._pinned_keys, firsts = np.unique(keys, return_index=True)
        self._pinned_labels = owners[firsts]


def cut(
    tree: Tree,
    k: int | None = None,
    min_size: int = 1,
    threads: int | None = None,
    progress: Progress = silent,
) -> Cut:
    """Cut to exactly k segments, or with no k to the root's children."""
    if tree.n_rows == 0 or tree.n_children[tree.homes[-1]] > 0:
        raise InputError("The tree is empty, or a row is on its way. Cut it between rows.")
    tree.sum_statistics(progress)
    min_size = max(int(min_size), 1)
    wanted = None if k is None else int(k)

    def settled(segments: list[Segment]) -> Cut:
        result = Cut(tree, [own.concepts for own in segments], partition_utility(tree, segments))
        result._settle(min(min_size, tree.n_rows), threads, progress)
        return result

    result = settled(choose_segments(tree, wanted, min_size))
    # Copies of one row can lie in several segments, yet all get one label. If that leaves a
    # segment empty, cut deeper, and fold the empty ones into those that took their rows.
    while wanted is not None and not result.sizes[:wanted].all() and result.k < tree.n_leaves:
        empty = wanted - np.count_nonzero(result.sizes)
        result = settled(choose_segments(tree, min(result.k + int(empty), tree.n_leaves), min_size))
    filled = int(np.count_nonzero(result.sizes[:wanted]))
    if wanted is not None and filled < wanted:
        kinds = "no two rows" if filled == 1 else f"only {filled} kinds of row"
        raise InputError(
            f"The tree tells {kinds} apart, so it cannot give {wanted} clusters. Ask for fewer."
        )
    if filled == result.k:
        return result
    kept = [list(concepts) for concepts in result.concepts[:filled]]
    for node in itertools.chain(*result.concepts[filled:]):
        takers = np.bincount(result.labels[tree.rows_of(node)], minlength=filled)
        kept[takers[:filled].argmax()].append(node)
    return settled([united(tree, concepts) for concepts in kept])


def _keys(values: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    """Each row as one sortable string of bytes."""
    cells = np.hstack([values, np.nan_to_num(numbers, nan=np.inf) + 0.0])  # −0 becomes 0
    return cells.view(np.dtype((np.void, cells[:1].nbytes))).ravel()
