"""Ties the COBWEB controls, stage and playback to the document."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget, QWidget

from softclust.algorithms.cobweb.operators import Operator
from softclust.algorithms.cobweb.predict import ask
from softclust.algorithms.cobweb.settings import CobwebSettings
from softclust.app.data.table import Table
from softclust.app.gui import compiling
from softclust.app.gui.cobweb import telling
from softclust.app.gui.cobweb.controls import CobwebControls
from softclust.app.gui.cobweb.frames import Frame, Moment, Projector, bookmark_for
from softclust.app.gui.cobweb.members import Map, Members, map_of
from softclust.app.gui.cobweb.question import Question
from softclust.app.gui.cobweb.stage import CobwebStage
from softclust.app.gui.document import Change, Document
from softclust.app.gui.inspecting import overview_page, row_page
from softclust.app.gui.look import Look
from softclust.app.gui.playback import Playback
from softclust.app.gui.runner import Runner, Task
from softclust.app.gui.tabs import AlgorithmTab, Inherit, Job
from softclust.app.results.agreement import adjusted_rand_index, in_words
from softclust.app.results.cobweb import CobwebResult, Segmenting
from softclust.widgets.controls import Choice, button, check_box, column, row, split

_RESHAPING = Operator.MERGE | Operator.SPLIT
_HINT = "Click a concept to inspect it. Step back to see how each row was placed."


class _Drawn(NamedTuple):
    frame: Frame
    other: Frame | None
    page: str
    lit: np.ndarray | None


class CobwebTab(AlgorithmTab[CobwebResult]):
    lane = "cobweb"
    controls: CobwebControls

    def __init__(self, document: Document, runner: Runner) -> None:
        # The first rows come slowly enough to follow, and the rest ever faster.
        super().__init__(
            document,
            runner,
            lambda parent: Playback(parent, lambda at: 1 + 0.3 * max(at - 20, 0), glides=False),
        )
        orders = [("Nothing", None), ("Another shuffle", True), ("File order", False)]
        self.beside = Choice(
            "Grow a second tree from another row order, side by side.",
            orders,
            lambda: self.refit("stay"),
        )
        self.controls = CobwebControls(
            lambda: self.adjust("stay"), lambda: self.refit("play"), self.beside
        )
        self.stage, self.members, self.question = CobwebStage(), Members(document), Question()
        self.by_level = check_box(
            "By level", "Step through each decision on a row's way down.", self._mode_chosen
        )
        self.as_icicle = check_box(
            "Icicle", "Show every concept as a band, for large trees.", self._request
        )
        self.by_label = check_box(
            "Label colours", "Colour by the label column.", lambda: self.refit("stay")
        )
        self.previous = button(
            "‹ Merge or split",
            "Go back to the previous merge or split (Shift+M).",
            lambda: self.jump(-1),
        )
        self.next = button(
            "Merge or split ›", "Go on to the next merge or split (M).", lambda: self.jump(1)
        )
        self.below = QTabWidget(documentMode=True)
        for page, title, tip in (
            (self.stage.decision, "Decision", "How the latest row was placed."),
            (self.members, "Rows", "The chosen concept's rows."),
            (self.question, "Predict", "Type a partial row and see the rest predicted."),
        ):
            self.below.setTabToolTip(self.below.addTab(page, title), tip)
        strip = row(
            self.previous, self.next, None, self.by_level, self.as_icicle, self.by_label, margin=4
        )
        self._panes = split(Qt.Orientation.Vertical, (self.stage.trees, 13), (self.below, 6))
        self._pages.addWidget(column(strip, self._panes, grow=self._panes, gap=0))

        self.frame: Frame | None = None
        self.selected = -1
        self._moment, self._page, self._behind, self._lights = Moment(0), "", False, False
        self._projectors: list[Projector] = []
        self.playback.moved.connect(self._moved)
        self.stage.tree.node_clicked.connect(self._select)
        for changed in (
            self.stage.tree.view_changed,
            self.stage.other_tree.view_changed,
            self.question.changed,
        ):
            changed.connect(self._request)
        self.below.currentChanged.connect(self._below_chosen)
        document.selection_changed.connect(self._show_selection)

    def views(self) -> dict[str, QWidget]:
        stage = self.stage
        plots: dict[str, QWidget] = {
            "Tree": stage.trees,
            "Decision": stage.bars,
            "Top-level utility": stage.utility,
            "Concepts": stage.concepts,
        }
        return plots | {"Everything": self._panes} if self.result else {}

    def inspector(self) -> str:
        if self.result is None:
            return ""
        if self.document.row is not None:
            return row_page(self.result.table, self.document.row)
        return self._page or overview_page(self.result, self.by_label.isChecked(), [_HINT])

    def follow_link(self, kind: str, number: int) -> None:
        if kind in ("concept", "nothing"):
            self._select(number)
        elif kind == "level":
            self.go_to(Moment(self._moment.rows, number))
        super().follow_link(kind, number)

    def show_settings(self, result: CobwebResult) -> None:
        self.controls.show_settings(result.run.settings, result.segmenting)
        self.controls.k.value = result.count

    def look(self) -> Look:
        return Look(self.by_label.isChecked(), as_icicle=self.as_icicle.isChecked())

    def use_clusters(self, count: int) -> None:
        self.controls.top_level.setChecked(False)
        self.controls.k.value = count
        self.refit("stay")

    def go_to(self, moment: Moment) -> None:
        self._moment = moment
        self.playback.position = moment.rows
        self.playback.moved.emit()
        self._request()

    def jump(self, direction: int) -> None:
        """To the nearest row, before or after, that caused a merge or a split."""
        if self.result is None:
            return
        self.playback.pause()
        steps = self.result.run.arrivals_with(_RESHAPING) + 1
        beyond = (
            steps[steps > self._moment.rows]
            if direction > 0
            else steps[steps < self._moment.rows][::-1]
        )
        if len(beyond):
            self.go_to(Moment(int(beyond[0])))

    def _last_step(self) -> int:
        return self.result.table.rows if self.result else 0

    def _job(self, table: Table, restored: CobwebResult | None) -> Job[CobwebResult]:
        settings, segmenting = self.controls.settings(), self.controls.segmenting()
        beside, by_label, earlier = (
            self.beside.value,
            self.by_label.isChecked(),
            list(self._projectors),
        )
        bookmark_at = bookmark_for(self.playback.step)
        known_map = self.members.map if self.result and self.result.table is table else None

        def fitted(settings: CobwebSettings, segmenting: Segmenting, task: Task) -> CobwebResult:
            for result in (each.result for each in earlier):
                if result.table is table and result.run.settings == settings:
                    return result.recut(segmenting, task)
            return CobwebResult.fit(table, settings, segmenting, task, bookmark_at)

        def job(
            task: Task, inherit: Inherit[CobwebResult]
        ) -> tuple[CobwebResult, Callable[[], None]]:
            compiling.require(task, *compiling.COBWEB)
            results = [restored or inherit(fitted(settings, segmenting, task))]
            if beside is not None:
                other = replace(settings, shuffle=beside, seed=settings.seed + 1, n_init=1)
                results.append(fitted(other, segmenting, task))
            groups = results[0].row_hues(by_label)
            replays = {each.result.run: each.replay for each in earlier}
            projectors = [Projector(each, groups, replays.get(each.run)) for each in results]
            ari = adjusted_rand_index(results[0].labels, results[1].labels) if results[1:] else 1.0
            found = known_map or map_of(results[0])
            return results[0], lambda: self._show(projectors, ari, found, groups)

        return job

    def _forget(self, change: Change) -> None:
        if change != "roles":
            self.runner.cancel("replay")
            self._projectors, self.frame, self._page, self.selected = [], None, "", -1
            self.members.map = self.beside.value = None
            self.by_label.setChecked(False)
            self.by_level.setChecked(False)
            self.playback.step_part = None
            self.controls.show_settings(CobwebSettings(), Segmenting())

    def _show(
        self, projectors: list[Projector], ari: float, found: Map | None, groups: np.ndarray
    ) -> None:
        result, stage = projectors[0].result, self.stage
        self.runner.cancel("replay")
        if not self._projectors or self._projectors[0].result.run is not result.run:
            self.selected, self.frame = -1, None
            stage.tree.reset()
            stage.other_tree.reset()
        self._projectors = projectors
        stage.show_run(result)
        stage.other.setVisible(len(projectors) > 1)
        stage.other_title.setText(
            f"{self.beside.currentText()}: {in_words(ari)} with the left "
            f"(adjusted Rand index {ari:.2f})"
        )
        self.members.show_map(found, groups)
        self.question.set_recipe(result.recipe)
        if self.controls.top_level.isChecked():
            self.controls.k.value = result.count
        self.controls.acuity.setEnabled(bool(result.recipe.number_names))
        self.by_label.setEnabled(result.table.label is not None)
        self._show_selection()
        self._moment = Moment(-1)

    def _moved(self) -> None:
        rows = self.playback.step
        if rows != self._moment.rows:
            if self._moment.rows >= 0 and self.document.row is not None:
                self.document.select(None, self.document.lit)  # its page would hide the descent
            self._moment = Moment(rows)
            self._request()

    def _mode_chosen(self) -> None:
        self.playback.pause()
        self.playback.step_part = self._step_level if self.by_level.isChecked() else None
        self.go_to(Moment(self._moment.rows))

    def _step_level(self, direction: int) -> bool:
        if self.frame is None or self.frame.moment.rows != self._moment.rows:
            return True  # the number of levels in this row is not known yet
        rows, level = self._moment
        last = len(self.frame.levels) - 1
        level = (last if level in (None, -1) else level) + direction
        if 0 <= level <= last:
            self.go_to(Moment(rows, level))
        elif 0 <= rows + direction <= self.playback.last:
            self.go_to(Moment(rows + direction, 0 if direction > 0 else -1))
        else:
            return False
        return True

    def _select(self, node: int) -> None:
        self.selected, self._lights = node, True
        self.document.select()
        self._request()

    def _below_chosen(self) -> None:
        self._show_selection()
        self._request()

    def _show_selection(self) -> None:
        if self.result and self.below.currentWidget() is self.members:
            self.members.show_selection()

    def _request(self) -> None:
        """Ask the worker for the current frame. One that is nearly done is left to finish."""
        if not self._projectors or self._moment.rows < 0:
            return
        running = self.runner.tasks.get("replay")
        self._behind = running is not None and (
            self.playback.playing or time.monotonic() - running.started < 0.1
        )
        if self._behind:
            return
        moment, selected, (main, *others) = self._moment, self.selected, self._projectors
        view, other_view = (
            pane.view(self.as_icicle.isChecked())
            for pane in (self.stage.tree, self.stage.other_tree)
        )
        asked = self.question.asked() if self.below.currentWidget() is self.question else None

        def work(task: Task) -> _Drawn:
            result, tree = main.result, main.state(moment, task)[1]
            answer = ask(tree, asked) if asked is not None and tree.n_rows else None
            frame = main.frame(moment, view, answer.path if answer else None, task)
            other = others[0].frame(Moment(moment.rows), other_view, None, task) if others else None
            page, lit = "", None
            if selected in tree:
                page, lit = (
                    telling.concept_page(result, tree, selected),
                    np.zeros(result.table.rows, bool),
                )
                lit[tree.order[tree.arrivals_of(selected)]] = True
            elif answer and asked is not None:
                page = telling.answer_page(result, tree, asked, answer)
            elif frame.levels and (moment.rows < result.table.rows or moment.level is not None):
                page = telling.descent_page(result, frame)
            return _Drawn(frame, other, page, lit)

        self.runner.submit("replay", work, self._draw)

    def _draw(self, drawn: _Drawn) -> None:
        frame, before = drawn.frame, self.frame
        self.frame, self._page = frame, drawn.page
        self.stage.show_frame(frame, self.selected, glide=before is not None)
        if frame.path and before and frame.path != before.path and not self.playback.playing:
            self.stage.tree.cards.bring_into_view(frame.path[-1])
        if drawn.other:
            self.stage.other_tree.show_frame(drawn.other)
        if drawn.lit is not None or self._lights:
            self._lights = drawn.lit is not None
            self.document.select(self.document.row, drawn.lit)
        self.sentence = telling.sentence(self._projectors[0].result, frame)
        self.told.emit()
        if self._behind:
            self._request()
