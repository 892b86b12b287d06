"""Choosing the concepts that make k segments."""

from typing import NamedTuple

import numpy as np

from softclust.algorithms.cobweb.scores import join, joint_score, matches_between
from softclust.algorithms.cobweb.store import (
    ENTRY,
    NONE,
    RESERVED,
    Store,
    copy_with_room,
    empty_store,
    wide,
)
from softclust.algorithms.cobweb.tree import Tree
from softclust.algorithms.errors import InputError
from softclust.algorithms.jit import kernel

_SEEDS = 32  # all pairs are compared among this many pieces; smaller ones just pick a partner
_LARGEST_SUGGESTION = 12


class Segment(NamedTuple):
    concepts: tuple[int, ...]
    score: float  # size × E


def choose_segments(tree: Tree, k: int | None, min_size: int = 1) -> list[Segment]:
    """Split the segment that gains most for each part that it adds, until there are k.

    With no k, the root's children. Pieces below `min_size`, and any that overshoot k, are merged.
    """
    segments = [_whole(tree, tree.root)]
    if k is None:
        return _divide(tree, segments[0], tree.n_leaves, min_size) or segments
    if k < 1:
        raise InputError(f"The number of clusters is {k}. Use 1 or more.")
    if k > tree.n_leaves:
        leaves = "1 leaf" if tree.n_leaves == 1 else f"{tree.n_leaves} leaves"
        raise InputError(
            f"The tree has only {leaves} (n_samples={tree.n_rows}), so it cannot "
            f"give {k} clusters. Ask for fewer, or lower the cutoff."
        )
    divisions: list[list[Segment]] = []
    gains: list[float] = []
    while len(segments) < k:
        for segment in segments[len(divisions) :]:
            divisions.append(_divide(tree, segment, tree.n_leaves, min_size))
            gains.append(sum(part.score for part in divisions[-1]) - segment.score)
        counts = np.fromiter(map(len, divisions), int)
        if not counts.any():
            raise InputError(
                f"The tree does not divide into {k} clusters of at least {min_size} rows. "
                "Ask for fewer clusters, or lower the minimum size."
            )
        # Among splits into equally many parts this is the order of their category utility. The
        # utility itself would prefer a useless split in two to a good one in three.
        rates = np.array(gains) / np.maximum(counts - 1, 1)
        index = int(np.argmax(np.where(counts > 0, rates.round(6), -np.inf)))
        segment, parts = segments.pop(index), divisions.pop(index)
        gains.pop(index)
        if len(segments) + len(parts) > k:
            parts = _divide(tree, segment, k - len(segments), min_size)
        segments += parts
    return segments


def united(tree: Tree, concepts: list[int]) -> Segment:
    return _merge(tree, sorted(concepts, key=lambda node: -tree.size[node]), 1, 1)[0]


def partition_utility(tree: Tree, segments: list[Segment]) -> float:
    surplus = sum(segment.score for segment in segments) - _whole(tree, tree.root).score
    return surplus / (tree.n_rows * len(segments))


def suggest_k(tree: Tree, min_size: int = 1) -> int:
    """The k after which the gain in correct guesses falls away most sharply.

    The category utility itself divides by k, and so would nearly always say 2.
    """
    gains = [0.0]
    for k in range(2, _LARGEST_SUGGESTION + 3):
        try:
            gains.append(k * partition_utility(tree, choose_segments(tree, k, min_size)))
        except InputError:
            break
    if len(gains) == 1:
        return 1
    # steps[i] is what segment i + 2 adds. Compare it with the most that any later one adds.
    steps = np.diff(gains + [gains[-1]] * (len(gains) <= _LARGEST_SUGGESTION))
    later = np.maximum.accumulate(steps[::-1])[::-1][1:]
    drops = steps[:-1] / (later + 0.02 * gains[-1] + 1e-12)
    return 2 + int(np.argmax(drops[: _LARGEST_SUGGESTION - 1]))


def _whole(tree: Tree, node: int) -> Segment:
    store, places, _ = tree.statistics
    return Segment((int(node),), float(store.nodes["score"][places[node]]))


def _divide(tree: Tree, segment: Segment, most: int, min_size: int) -> list[Segment]:
    """From two to `most` parts of at least `min_size` rows, or none."""
    pieces = list(segment.concepts)
    total = tree.size[pieces].sum()
    while total >= 2 * min_size:
        pieces.sort(key=lambda piece: -tree.size[piece])
        if len(pieces) > 1 and len(parts := _merge(tree, pieces, most, min_size)) > 1:
            return parts
        if tree.n_children[pieces[0]] == 0:
            if min(tree.size[pieces[0]], total - tree.size[pieces[0]]) < min_size:
                break
            return [_whole(tree, pieces[0]), united(tree, pieces[1:])]
        pieces[:1] = tree.children(pieces[0]).tolist()
    return []


def _merge(tree: Tree, pieces: list[int], most: int, min_size: int) -> list[Segment]:
    """Merge concepts, given largest first, where that loses the fewest correct guesses."""
    large = int(np.count_nonzero(tree.size[pieces] >= min_size))
    if large == len(pieces) <= most:
        return [_whole(tree, piece) for piece in pieces]
    store = _extract(tree.statistics.store, tree.statistics.places[pieces])
    owners = np.arange(len(pieces))
    _agglomerate(store, owners, min(len(pieces), max(_SEEDS, min(most, large))), most, min_size)
    while (owners[owners] != owners).any():
        owners = owners[owners]
    scores = store.nodes["score"][RESERVED:]
    return [
        Segment(tuple(np.compress(owners == owner, pieces).tolist()), float(scores[owner]))
        for owner in np.unique(owners)
    ]


def _extract(store: Store, places: np.ndarray) -> Store:
    """A private store whose nodes, from RESERVED on, are copies of those at `places`."""
    nodes = store.nodes[places]
    counted = nodes["slot"] != NONE
    counts = store.counts[nodes["slot"][counted]]
    nodes["slot"][counted] = RESERVED + np.arange(len(counts))
    private = copy_with_room(empty_store(*store[:3], store.members.shape[1]), *[len(places)] * 2)
    private.used[:] += len(places), len(counts)
    private.counts[RESERVED : RESERVED + len(counts)] = counts
    where = slice(RESERVED, RESERVED + len(places))
    private.nodes[where] = nodes
    private.moments[where], private.members[where] = store.moments[places], store.members[places]
    return private


@kernel(**ENTRY)
def _agglomerate(store: Store, owners: np.ndarray, seeds: int, most: int, min_size: int) -> None:
    """Join nodes pair by pair. `owners[i]` becomes the node that took node i in."""
    nodes, worker, tail = store.nodes[RESERVED:], wide(0), len(owners) - 1
    for count in range(len(owners), 1, -1):
        # One piece must go if it is beyond the seeds or too small; otherwise any pair may join.
        giver = tail if tail >= seeds else -1
        for piece in range(seeds if giver < 0 else 0):
            is_small = owners[piece] == piece and nodes[piece].size < min_size
            if is_small and (giver < 0 or nodes[piece].size <= nodes[giver].size):
                giver = piece
        if giver < 0 and count <= most:
            return
        tail -= 1
        least, pair = np.inf, (0, 0)
        for source in range(giver, giver + 1) if giver >= 0 else range(0, seeds):
            for target in range(seeds if giver >= 0 else source):
                if source == target or owners[source] != source or owners[target] != target:
                    continue
                added, left, right = nodes[source], RESERVED + target, RESERVED + source
                squares = added.squares + 2 * matches_between(store, worker, left, right)[0]
                together = joint_score(store, left, added.size, squares, store.moments[right])
                loss = nodes[target].score + added.score - together
                if loss < least - 1e-7:
                    least, pair = loss, (target, source)
        join(store, worker, RESERVED + pair[0], RESERVED + pair[1])
        owners[pair[1]] = pair[0]
