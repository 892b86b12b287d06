"""The scatter plot, heatmap and convergence curve, all drawn from one moment of a run."""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtWidgets import QVBoxLayout, QWidget

from softclust.algorithms.fcm.rows import Rows
from softclust.algorithms.progress import Progress, silent
from softclust.algorithms.sampling import sample_indices
from softclust.app.gui.offstage import OnGuiThread, made_on, right_here
from softclust.app.results.fcm import FcmResult
from softclust.app.results.projection import Plane
from softclust.widgets.controls import split
from softclust.widgets.curve import Curve
from softclust.widgets.field import field_of, grid_over
from softclust.widgets.heatmap import Heatmap
from softclust.widgets.palette import cluster_channels, label_colours
from softclust.widgets.scatter import Scatter, area_around

_FRAME_WORK = 200_000_000  # multiply-adds that leave time to draw a frame
_MOST_POINTS = 1_000_000
_HEATMAP_COLUMNS = 600


@dataclass(frozen=True, eq=False)
class Scene:
    """What stays the same from frame to frame. It is built off the window's thread."""

    result: FcmResult
    plane: Plane
    drawn: Rows  # every row, unless recolouring them all would take too long for a frame
    table_rows: np.ndarray  # of the drawn rows, ascending
    points: np.ndarray  # (2, drawn)
    area: QRectF
    trails: np.ndarray  # (iterations + 1, clusters, 2)
    striped: Rows  # the heatmap's rows, in its order
    stripe_rows: np.ndarray  # as rows of the table
    stripe_keys: np.ndarray

    @classmethod
    def of(
        cls,
        result: FcmResult,
        columns: tuple[int, int] | None = None,
        progress: Progress = silent,
        earlier: "Scene | None" = None,
    ) -> Self:
        """The points of an `earlier` scene are kept if they would be the same."""
        progress("Drawing", 0)
        prepared, rows = result.prepared, result.prepared.rows
        if earlier and (earlier.result.prepared, earlier.plane.columns) != (prepared, columns):
            earlier = None
        plane = earlier.plane if earlier else Plane.of(prepared, columns)
        affordable = max(200, rows.count * _FRAME_WORK // rows.work(result.count))
        count = min(affordable, _MOST_POINTS, rows.count)
        if earlier and earlier.drawn.count == count:
            drawn, points = earlier.drawn, earlier.points
        else:
            drawn = rows.sample(count)
            progress("Drawing", 0.5)
            points = np.ascontiguousarray(plane.project(drawn.values).T)
        trails = plane.project(result.run.history)
        chosen = sample_indices(rows.count, min(_HEATMAP_COLUMNS, max(50, affordable // 10)))
        keys = stripe_keys(result.memberships_of(chosen))
        order = np.argsort(keys, kind="stable")
        return cls(
            result,
            plane,
            drawn,
            prepared.table_rows(sample_indices(rows.count, drawn.count)),
            points,
            area_around(points, trails.reshape(-1, 2).T),
            trails,
            Rows(rows.values[chosen[order]], threads=1),
            prepared.table_rows(chosen[order]),
            keys[order],
        )


def stripe_keys(memberships: np.ndarray) -> np.ndarray:
    """Sorting by these puts each cluster in a block, with its firmest rows first."""
    return memberships.argmax(axis=1) + 1 - memberships.max(axis=1)


def between(history: np.ndarray, moment: float) -> np.ndarray:
    whole = min(int(moment), len(history) - 1)
    share = moment - whole
    return (
        history[whole] + share * (history[whole + 1] - history[whole]) if share else history[whole]
    )


class FcmStage(QWidget):
    def __init__(self, scatter: Scatter, heatmap: Heatmap) -> None:
        super().__init__()
        self.scene: Scene | None = None
        self.field = self.by_label = False
        self.scatter, self.heatmap = scatter, heatmap
        self.curve = Curve(
            "Objective J", "Iteration", "J never rises from one iteration to the next."
        )
        self._moments: tuple[float, float | None] = 0.0, None
        below = split(Qt.Orientation.Horizontal, (self.heatmap, 3), (self.curve, 2))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(split(Qt.Orientation.Vertical, (self.scatter, 7), (below, 3)))
        self.scatter.plotItem.vb.sigRangeChanged.connect(self._show_field)

    @classmethod
    def made(cls, on_gui: OnGuiThread = right_here) -> Self:
        """One plot at a time: making all three at once would stall the window."""
        return made_on(on_gui, partial(cls, made_on(on_gui, Scatter), made_on(on_gui, Heatmap)))

    def show_scene(self, scene: Scene, keep_view: bool = False) -> None:
        self.scene, self._moments = scene, (0.0, None)
        plane, result = scene.plane, scene.result
        true_shape = plane.columns is None or (plane.is_whole and plane.axes[1] != "")
        aspect = plane.scales[1] / plane.scales[0] if true_shape else None
        self.scatter.set_points(scene.points, plane.axes, None if keep_view else scene.area, aspect)
        self.scatter.content.hues = result.hues
        self.heatmap.show()
        self.curve.show()
        self.heatmap.arrange(scene.striped.count, result.prepared.rows.count, result.hues)
        self.curve.set_values(np.arange(len(scene.trails)), result.run.objectives)

    def show_blank(self, axes: tuple[str, str], area: QRectF) -> None:
        self.scene, content = None, self.scatter.content
        content.trails, content.backdrop = np.zeros((1, 0, 2)), None
        self.scatter.set_points(np.zeros((2, 0)), axes, area, 1.0)
        self.heatmap.hide()
        self.curve.hide()

    def show_moment(self, centres_at: float, memberships_at: float | None) -> None:
        """Both count iterations. Memberships lag in half-steps, and are None before the first."""
        assert self.scene is not None
        scene, content = self.scene, self.scatter.content
        result, self._moments = scene.result, (centres_at, memberships_at)
        content.trails = np.vstack(
            [scene.trails[: int(centres_at) + 1], [between(scene.trails, centres_at)]]
        )
        if memberships_at is None:
            content.colours = label_colours(np.full(scene.drawn.count, -1), 0)
            memberships = np.zeros((scene.striped.count, result.count))
        else:
            centres = between(result.run.history, memberships_at)
            content.colours = scene.drawn.blend(
                centres, result.run.m, cluster_channels(result.hues)
            )
            memberships = scene.striped.assign(centres, result.run.m, memberships=True).memberships
        if self.by_label and (label := result.table.label) and label.codes is not None:
            content.colours = label_colours(label.codes[scene.table_rows], len(label.levels))
        self.heatmap.show_memberships(memberships)
        self.curve.mark(memberships_at or 0, hide_later=True)
        self._show_field()

    def show_selection(self, row: int | None, lit: np.ndarray | None) -> None:
        assert self.scene is not None
        scene, content = self.scene, self.scatter.content
        index = None if row is None else scene.result.prepared.matrix_row(row)
        content.lit = None if lit is None else lit[scene.table_rows]
        content.selected = column = None
        if index is not None:
            x, y = scene.plane.project(scene.result.prepared.rows.values[index])
            content.selected = x, y
            key = stripe_keys(scene.result.memberships_of(np.array([index])))[0]
            # A row that the heatmap leaves out is marked where it would stand.
            column = int(
                np.where(scene.stripe_rows == row, -1, np.abs(scene.stripe_keys - key)).argmin()
            )
        self.heatmap.mark(column)
        self.scatter.redraw()

    def _show_field(self, *_: object) -> None:
        scene, moment = self.scene, self._moments[1]
        self.scatter.content.backdrop = None
        if scene and self.field and moment is not None:
            area, run = self.scatter.visible_area(), scene.result.run
            spots, centres = scene.plane.in_three_dimensions(
                grid_over(area).reshape(-1, 2), between(run.history, moment)
            )
            crisp = run.m == 1
            found = Rows(spots, threads=1).assign(centres, 2 if crisp else run.m, memberships=True)
            self.scatter.content.backdrop = field_of(
                area, found.memberships, scene.result.hues, crisp
            )
        self.scatter.redraw()
