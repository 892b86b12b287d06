"""Ties the Fuzzy C-Means controls, stage and playback to the document."""

from collections.abc import Callable

import numpy as np
from PySide6.QtWidgets import QWidget

from softclust.algorithms.fcm.settings import FcmSettings
from softclust.app.data.features import NumericOptions
from softclust.app.data.table import Table
from softclust.app.gui import compiling
from softclust.app.gui.document import Change, Document
from softclust.app.gui.fcm import telling
from softclust.app.gui.fcm.controls import FcmControls
from softclust.app.gui.fcm.painting import BLANK_AREA, Canvas, can_paint_on
from softclust.app.gui.fcm.stage import FcmStage, Scene, between
from softclust.app.gui.inspecting import overview_page
from softclust.app.gui.look import Look
from softclust.app.gui.playback import Playback
from softclust.app.gui.runner import Runner, Task
from softclust.app.gui.tabs import AlgorithmTab, Inherit, Job
from softclust.app.results.fcm import FcmResult, Prepared
from softclust.widgets.controls import Choice, check_box, column, form, row
from softclust.widgets.palette import label_colours
from softclust.widgets.scatter import Tool

_TOOLS = [("Select and drag", "select"), ("Place centres", "place")]
_BRUSHES = [("Paint points", "paint"), ("Drop an outlier", "outlier")]
_MOST_AXES = 500
_SLICE = (
    "The field is a slice: it shows the memberships of a row that is average in every direction "
    "but the two drawn. Real rows lie off the slice, so theirs can differ."
)


class FcmTab(AlgorithmTab[FcmResult]):
    lane = "fcm"
    controls: FcmControls

    def __init__(self, document: Document, runner: Runner) -> None:
        super().__init__(document, runner, lambda parent: Playback(parent, self._rate, glides=True))
        self.stage = FcmStage.made()
        self.tool = Choice("What the mouse does in the scatter plot.", _TOOLS, self._tool_chosen)
        self.x_axis = Choice(
            "The horizontal axis.", [], lambda: self._axis_chosen(self.x_axis, self.y_axis)
        )
        self.y_axis = Choice(
            "The vertical axis.", [], lambda: self._axis_chosen(self.y_axis, self.x_axis)
        )
        self.halves = check_box(
            "Half-steps",
            "Show memberships updating and centres moving as separate steps.",
            self._halves_chosen,
        )
        self.field = check_box(
            "Field", "Shade the plane by membership, with contours at 0.5, 0.7 and 0.9.", self._draw
        )
        self.by_label = check_box(
            "Label colours", "Colour the points by the label column.", self._draw
        )
        self.tool.setMinimumContentsLength(11)
        axes = form(("Across", self.x_axis), ("Up", self.y_axis))
        self.controls = FcmControls(self.adjust, lambda: self.refit("play"), axes)
        strip = row(self.tool, None, self.halves, self.field, self.by_label, margin=4)
        self._pages.addWidget(column(strip, self.stage, grow=self.stage, gap=0))
        self._placed: list[np.ndarray] = []
        self._canvas: Canvas | None = None
        self._told: object = None
        scatter = self.stage.scatter
        scatter.point_clicked.connect(lambda index: self._pick(index, "table_rows"))
        self.stage.heatmap.column_clicked.connect(lambda index: self._pick(index, "stripe_rows"))
        scatter.centre_grabbed.connect(self.playback.pause)
        scatter.centre_dropped.connect(self._centre_dropped)
        scatter.plane_touched.connect(self._touched)
        scatter.stroke_ended.connect(self._stroke_ended)
        self.playback.moved.connect(self._draw)
        document.selection_changed.connect(self._show_selection)

    def views(self) -> dict[str, QWidget]:
        stage = self.stage
        plots = {
            "Scatter plot": stage.scatter,
            "Heatmap": stage.heatmap,
            "Convergence": stage.curve,
        }
        return plots | {"All three": stage} if self.result else {}

    def inspector(self) -> str:
        if self.result is None or (scene := self.stage.scene) is None:
            return ""
        if self.document.row is not None:
            moment = telling.moments(self.playback.step, self.halves.isChecked())[1]
            return telling.point(self.result, self.document.row, int(moment or 0))
        hints = [
            "Click a point to see its memberships worked out. Drag a centre to restart from there."
        ]
        if self.field.isChecked() and not scene.plane.is_whole:
            hints.append(_SLICE)
        if scene.drawn.count < self.result.prepared.rows.count:
            hints.append(f"{scene.drawn.count:,} rows are drawn, chosen at random. All are fitted.")
        return overview_page(self.result, self.by_label.isChecked(), hints)

    def show_settings(self, result: FcmResult) -> None:
        self.controls.show_settings(result.settings, result.prepared.recipe.options)
        self.controls.show_m(result.run.m)

    def saved_step(self) -> int:
        return self.playback.step // 2 if self.halves.isChecked() else self.playback.step

    def look(self) -> Look:
        columns = self.stage.scene.plane.columns if self.stage.scene else None
        return Look(self.stage.by_label, columns, self.stage.field, self.halves.isChecked())

    def use_clusters(self, count: int) -> None:
        self.controls.drop_given_centres()
        self.controls.clusters.value = count
        self.refit()

    def start_painting(self) -> None:
        """Clear the document, and offer a blank plane."""
        self.document.set_table(None, "new")
        self.controls.show_settings(FcmSettings(), NumericOptions("none"))
        self.runner.submit(self.lane, lambda task: compiling.require(task, "fcm"), self._show_blank)

    def set_tool(self, tool: Tool) -> None:
        self.tool.value = tool
        self._tool_chosen()

    def _rate(self, _: float) -> float:
        return 1.2 if self.halves.isChecked() else max(2.0, self.playback.last / 12)

    def _last_step(self) -> int:
        return telling.last_step(self.result, self.halves.isChecked()) if self.result else 0

    def _job(self, table: Table, restored: FcmResult | None) -> Job[FcmResult]:
        settings, options = self.controls.settings(), self.controls.options()
        earlier = self.result.prepared if self.result else None
        reusable = earlier and earlier.table is table and earlier.recipe.options == options
        axes, shown = (self.x_axis.value, self.y_axis.value), self.stage.scene

        def job(task: Task, inherit: Inherit[FcmResult]) -> tuple[FcmResult, Callable[[], None]]:
            prepared = restored.prepared if restored else earlier if reusable else None
            prepared = prepared or Prepared.of(table, options, None, task)
            threaded = ["fcm on threads"] * prepared.rows.is_threaded(settings.clusters)
            compiling.require(task, *threaded, "fcm")
            result = restored or inherit(FcmResult.fit(prepared, settings, task))
            scene = Scene.of(result, _columns(result, axes), task, shown)
            return result, lambda: self._show(scene)

        return job

    def _forget(self, change: Change) -> None:
        self.runner.cancel("plane")
        self.controls.drop_given_centres()
        if change == "painted":
            self._pages.setCurrentIndex(1)
        elif change == "new":
            self.stage.scene = self._canvas = None
            self.x_axis.set_options([])
            self.y_axis.set_options([])
            for box in self.by_label, self.halves:
                box.setChecked(False)
            self.controls.show_settings(FcmSettings(), NumericOptions())
            self.set_tool("select")

    def _show(self, scene: Scene) -> None:
        self.runner.cancel("plane")
        before, result, tool = self.stage.scene, scene.result, self.tool.value
        same_plane = (
            before
            and before.plane.axes == scene.plane.axes
            and before.result.prepared is result.prepared
        )
        self.stage.show_scene(scene, keep_view=bool(same_plane) or self._canvas is not None)
        self._canvas = None
        if not same_plane:
            names = result.feature_names[:_MOST_AXES]
            for axis, choice in enumerate((self.x_axis, self.y_axis)):
                principal = [(f"PC {axis + 1}", None)] if len(names) > 2 else []
                choice.set_options([*principal, *zip(names, names, strict=True)])
                choice.value = scene.plane.columns and names[scene.plane.columns[axis]]
        self.tool.set_options(_TOOLS + (_BRUSHES if can_paint_on(result) else []))
        self.tool.value = "select" if tool == "place" else tool
        self.stage.scatter.set_tool(self.tool.value)
        self.by_label.setEnabled(result.table.label is not None)
        if self.controls.automatic_m.isChecked():
            self.controls.show_m(result.run.m)
        self._show_selection()

    def _show_blank(self, _: None) -> None:
        self._canvas = Canvas()
        self.tool.set_options(_BRUSHES)
        self.stage.show_blank(self._canvas.names, BLANK_AREA)
        self._pages.setCurrentIndex(1)
        self.set_tool("paint")

    def _draw(self) -> None:
        if self.result is None or self.stage.scene is None:
            return
        self.stage.field, self.stage.by_label = self.field.isChecked(), self.by_label.isChecked()
        halves, step = self.halves.isChecked(), self.playback.step
        self._placed, self._canvas = [], None
        self.stage.show_moment(*telling.moments(self.playback.position, halves))
        # The words change with each step, not with each frame.
        state = id(self.stage.scene), step, halves, self.stage.field, self.stage.by_label
        if state != self._told or not self.playback.playing:
            self._told = state
            self._say(telling.sentence(self.result, step, halves))

    def _say(self, sentence: str) -> None:
        self.sentence = sentence
        self.told.emit()

    def _show_selection(self) -> None:
        if self.result and self.stage.scene:
            self.stage.show_selection(self.document.row, self.document.lit)

    def _pick(self, index: int, among: str) -> None:
        if self.result and self.stage.scene:
            self.document.select(
                int(getattr(self.stage.scene, among)[index]) if index >= 0 else None
            )

    def _halves_chosen(self) -> None:
        step = self.playback.step
        self.playback.load(
            self._last_step(),
            (2 * step + 1 if step else 0) if self.halves.isChecked() else step // 2,
        )

    def _axis_chosen(self, chosen: Choice, other: Choice) -> None:
        if (result := self.result) is None:
            return
        if chosen.value is None:
            other.value = None
        elif other.value is None:
            other.value = next(name for name in result.feature_names if name != chosen.value)
        columns = _columns(result, (self.x_axis.value, self.y_axis.value))

        def show(scene: Scene) -> None:
            self._show(scene)
            self._draw()

        self.runner.submit("plane", lambda task: Scene.of(result, columns, task), show)

    def _tool_chosen(self) -> None:
        self.stage.scatter.set_tool(self.tool.value)
        self.playback.pause()
        self._draw()
        if self.tool.value == "place":
            self._show_placed()
        elif self.tool.value == "paint":
            self._say("Drag over the plot to spray points. The clusters follow when you let go.")
        elif self.tool.value == "outlier":
            self._say("Click to drop a single point. Scroll to zoom out for more room.")

    def _show_placed(self) -> None:
        assert self.stage.scene is not None
        self.stage.show_moment(0, None)
        placed = np.reshape(self._placed, (1, -1, len(self.stage.scene.plane.origin)))
        self.stage.scatter.content.trails = self.stage.scene.plane.project(placed)
        count = self.controls.settings().clusters
        self._say(f"Click where centre {len(self._placed) + 1} of {count} should start.")

    def _touched(self, x: float, y: float) -> None:
        scene, scatter = self.stage.scene, self.stage.scatter
        if self.tool.value == "place" and scene and self.result:
            self._placed.append(scene.plane.moved(scene.plane.origin, x, y))
            self._show_placed()
            if len(self._placed) >= self.controls.settings().clusters:
                self._restart_from(np.array(self._placed))
        elif self.tool.value != "place":
            self.playback.pause()
            self.runner.cancel(self.lane)
            if self._canvas is None and scene:
                self._canvas = Canvas.over(scene.result, scene.plane.columns)
            assert self._canvas is not None
            self._canvas.add(x, y, scatter.visible_area(), spray=self.tool.value == "paint")
            scatter.content.points, scatter.content.lit = self._canvas.points, None
            scatter.content.colours = label_colours(np.full(self._canvas.points.shape[1], -1), 0)
            scatter.redraw()

    def _stroke_ended(self) -> None:
        if self._canvas is not None and self.tool.value != "place":
            self.document.set_table(self._canvas.table(), "painted")

    def _centre_dropped(self, cluster: int, x: float, y: float) -> None:
        if self.result and (scene := self.stage.scene):
            moment = telling.moments(self.playback.position, self.halves.isChecked())[0]
            centres = between(scene.result.run.history, moment).copy()
            centres[cluster] = scene.plane.moved(centres[cluster], x, y)
            self._restart_from(centres)

    def _restart_from(self, centres: np.ndarray) -> None:
        assert self.result is not None
        self.controls.start_from(
            tuple(map(tuple, self.result.prepared.recipe.to_file_units(centres).tolist()))
        )
        self.refit("play")


def _columns(result: FcmResult, names: tuple[str | None, str | None]) -> tuple[int, int] | None:
    features = result.feature_names
    if names[0] in features and names[1] in features:
        return features.index(names[0]), features.index(names[1])
    return None
