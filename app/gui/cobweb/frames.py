"""Everything that one moment of a COBWEB run shows. Frames are made off the window's thread."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from softclust.algorithms.cobweb.replay import Level, Replay
from softclust.algorithms.cobweb.tree import Tree
from softclust.algorithms.progress import Progress, silent
from softclust.app.data.table import Column
from softclust.app.gui.inspecting import name_column
from softclust.app.results.cobweb import CobwebResult
from softclust.widgets.icicle import Bands, bands_of
from softclust.widgets.palette import cluster_channels
from softclust.widgets.tree_layout import Folding, Layout, lay_out

_TRACED_AT_THE_END = 20_000  # rows; explaining the last of more would replay the whole run


def bookmark_for(rows: int) -> int:
    """Where a fit should keep a copy of its tree, so that the frame at `rows` needs no replay."""
    return rows - 1 if 0 < rows <= _TRACED_AT_THE_END else 0


class Moment(NamedTuple):
    rows: int  # that have arrived
    level: int | None = None  # within the latest row's descent; None once it has settled


class Zoom(NamedTuple):
    """What an icicle shows."""

    top: int | None
    width: int


@dataclass(frozen=True, eq=False)
class Frame:
    moment: Moment
    tree: Tree
    levels: list[Level]  # the latest row's decisions
    path: list[int]
    picture: Layout | Bands


class Projector:
    """Makes the frames of one run. For one thread at a time."""

    def __init__(
        self, result: CobwebResult, groups: np.ndarray, replay: Replay | None = None
    ) -> None:
        """`groups` gives each row of the table its colour's index, or -1."""
        self.result = result
        self.replay = replay or Replay(result.run)
        self._groups = groups[result.run.order]  # by arrival
        self._latest: tuple[Moment, Tree, list[Level]] | None = None

    def frame(
        self,
        moment: Moment,
        view: Folding | Zoom,
        path: list[int] | None = None,
        progress: Progress = silent,
    ) -> Frame:
        """`path` is lit and unfolded in place of the latest row's."""
        moment, tree, levels = self.state(moment, progress)
        unfolded = path[-1:] if path else []
        if moment.level is not None:
            unfolded.append(levels[moment.level].destination)
        if path is None:
            path = (
                tree.path_to(levels[-1 if moment.level is None else moment.level].destination)
                if levels
                else []
            )
        if isinstance(view, Zoom):
            return Frame(moment, tree, levels, path, self._bands(tree, view))
        return Frame(moment, tree, levels, path, self._cards(tree, view, unfolded))

    def state(
        self, moment: Moment, progress: Progress = silent
    ) -> tuple[Moment, Tree, list[Level]]:
        """A level of -1 means the last; the moment that comes back says which that is."""
        if self._latest and self._latest[0] == moment:
            return self._latest
        rows, level = moment
        levels: list[Level] = []
        skip = level is None and rows == self.result.run.tree.n_rows > _TRACED_AT_THE_END
        if rows and not skip:
            levels = self.replay.trace(rows - 1, progress, trees=level is not None)
        if level is None or not levels:
            self._latest = Moment(rows), self.replay.tree_at(rows, progress), levels
        else:
            level = min(level, len(levels) - 1) % len(levels)
            tree = levels[level].tree
            assert tree is not None
            self._latest = Moment(rows, level), tree, levels
        self._latest[1].sum_statistics(progress)
        return self._latest

    def _cards(self, tree: Tree, folding: Folding, unfolded: list[int]) -> Layout:
        layout = lay_out(tree, folding, unfolded)
        nodes = [node for node in layout.cards if node >= 0]
        for node, texts in zip(nodes, self.result.trait_texts(tree, nodes, 2), strict=True):
            card, arrivals = layout.cards[node], tree.arrivals_of(node)
            card.texts = texts
            if card.size == 1 and (name := self._name_column):
                card.texts = [name.cell(tree.order[arrivals[0]]), *texts]
            shares = np.bincount(self._groups[arrivals] + 1) / card.size
            card.shares = [(int(i) - 1, shares[i]) for i in np.flatnonzero(shares > 0.01)]
        return layout

    def _bands(self, tree: Tree, zoom: Zoom) -> Bands:
        top = zoom.top if zoom.top is not None and zoom.top in tree else tree.root
        bands = bands_of(tree, top, zoom.width, self._channels)
        nodes = list(bands.texts)
        for node, texts in zip(nodes, self.result.trait_texts(tree, nodes, 2), strict=True):
            bands.texts[node] = " · ".join([f"{tree.size[node]:,}", *texts])
        return bands

    @cached_property
    def _channels(self) -> np.ndarray:
        return np.vstack([cluster_channels(range(self._groups.max() + 1)), np.full(3, 140)])[
            self._groups
        ]

    @cached_property
    def _name_column(self) -> Column | None:
        return name_column(self.result.table)
