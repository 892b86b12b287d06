"""Any moment of a finished run, and the reasons for each decision, by running it again."""

from dataclasses import dataclass

import numpy as np

from softclust.algorithms.cobweb.descent import (
    NOTE_BEST,
    NOTE_HOSTS,
    NOTE_OPERATOR,
    NOTE_SECOND,
    NOTE_UTILITIES,
)
from softclust.algorithms.cobweb.growth import Growth
from softclust.algorithms.cobweb.operators import Operator
from softclust.algorithms.cobweb.steps import CobwebRun
from softclust.algorithms.cobweb.store import NONE, children
from softclust.algorithms.cobweb.tree import Tree
from softclust.algorithms.errors import InputError
from softclust.algorithms.progress import Progress, silent

_CHECKPOINT_BYTES = 400_000_000
_MOST_CHECKPOINTS = 16
_NEARBY = 2_000  # rows that replay in a few milliseconds
_STAGE = "Replaying the run"


@dataclass(frozen=True, eq=False)
class Level:
    """One decision on a row's way down. At a leaf there are no hosts and no utilities."""

    node: int  # where it was taken; -1 for the first row, which becomes the root
    operator: Operator
    hosts: np.ndarray  # the node's children
    host_utilities: np.ndarray  # the category utility with the row in each
    utilities: dict[Operator, float]  # of those among insert, create, merge and split that apply
    best: int | None
    second: int | None
    destination: int  # where the row is afterwards
    tree: Tree | None  # afterwards, with the row counted down to `destination`


class Replay:
    """Serial, and for one thread at a time. It stays usable after a cancelled call."""

    def __init__(self, run: CobwebRun) -> None:
        self.run = run
        self._growth: Growth | None = None
        self._checkpoints: dict[int, Growth] = {}
        self._roving: list[Growth] = []  # just short of the latest long seek, for stepping back
        self._spacing = self._checkpoint_spacing()

    def tree_at(self, t: int, progress: Progress = silent) -> Tree:
        """The tree after `t` rows."""
        if t == self.run.tree.n_rows:
            return self.run.tree
        return self._seek(t, progress).snapshot(pause=lambda: progress(_STAGE, 1.0))

    def trace(self, t: int, progress: Progress = silent, trees: bool = True) -> list[Level]:
        """The descent of row `run.order[t]`. Each of the `trees` costs what `tree_at` does."""
        growth = self._seek(t, progress)
        self._growth = None  # not to be reused if cancelled in mid-descent
        levels: list[Level] = []
        while not levels or growth.position is not None:
            place = growth.position
            ids = growth.ids([] if place is None else [place, *children(growth.store, place)])
            hosts = [] if place is None else children(growth.store, place)
            notes = growth.take_level()
            if place is None and t > 0:
                continue  # it has only entered the root
            id_at = dict(zip(hosts, ids[1:].tolist(), strict=True))
            best, second = np.nan_to_num(notes[[NOTE_BEST, NOTE_SECOND]], nan=NONE)
            utilities = zip(Operator, notes[NOTE_UTILITIES:NOTE_HOSTS].tolist(), strict=False)
            level = Level(
                node=int(ids[0]) if t > 0 else -1,
                operator=Operator(int(notes[NOTE_OPERATOR])),
                hosts=ids[1:],
                host_utilities=notes[NOTE_HOSTS : NOTE_HOSTS + len(hosts)],
                utilities={name: value for name, value in utilities if not np.isnan(value)},
                best=id_at.get(int(best)),
                second=id_at.get(int(second)),
                destination=int(growth.ids([growth.position or growth.events["leaf"][t]])[0]),
                tree=growth.snapshot() if trees else None,
            )
            levels.append(level)
            progress(_STAGE, 1.0)
        self._growth = growth
        return levels

    def _seek(self, t: int, progress: Progress) -> Growth:
        total = self.run.tree.n_rows
        if not 0 <= t < total:
            raise InputError(f"The run has no step {t}. Use one from 0 to {total}.")
        if not self._checkpoints:
            empty = Growth(self.run.tree.encoding, self.run.settings.cutoff)
            for _ in empty.append(self.run.rows, self.run.order):
                progress(_STAGE, 0.0)
            self._checkpoints[0] = empty.copy()
        known = [self._growth, self.run.bookmark, *self._roving, *self._checkpoints.values()]
        growth = max((g for g in known if g and g.started <= t), key=lambda g: g.started)
        if growth is not self._growth:
            growth = self._growth = growth.copy(spare_rows=total - growth.started)
        start = growth.started
        roving_at = t - _NEARBY if t - start > 4 * _NEARBY else t
        while growth.started < t:
            milestone = (growth.started // self._spacing + 1) * self._spacing
            growth.insert(min(milestone, roving_at if growth.started < roving_at else t))
            if growth.started == milestone and milestone not in self._checkpoints:
                self._checkpoints[milestone] = growth.copy()
            if growth.started == roving_at < t:
                self._roving = [growth.copy()]
            progress(_STAGE, (growth.started - start) / (t - start))
        return growth

    def _checkpoint_spacing(self) -> int:
        tree = self.run.tree
        store = tree.statistics.store
        size = store.used @ [
            sum(array[:1].nbytes for array in (store.nodes, store.moments, store.members)),
            store.counts[:1].nbytes,
        ]
        # Checkpoints average half the size of the finished tree.
        count = min(_MOST_CHECKPOINTS, 2 * _CHECKPOINT_BYTES // int(size))
        return max(tree.n_rows // (count + 1) + 1, _NEARBY)
