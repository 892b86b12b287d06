"""The Scaling tab: plan a study, run it, and open, overlay or export its results."""

from __future__ import annotations

import functools
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QProgressBar, QWidget

from softclust.algorithms.errors import InputError
from softclust.app.gui import dialogs
from softclust.app.gui.runner import Runner, Task
from softclust.app.gui.scaling.charts import Overlay
from softclust.app.gui.scaling.form import PRESETS, PlanForm
from softclust.app.gui.scaling.invitation import Invitation
from softclust.app.gui.scaling.results import Results, load_plots, scrolled
from softclust.app.scaling.plan import TASKS, Preset
from softclust.app.scaling.study import Study
from softclust.widgets.controls import button, column, described, label

if TYPE_CHECKING:
    from softclust.app.data.table import Table

LANE = "scaling"
_STUDY_FILES = "Scaling studies (*.csv)"
_CONTROLS_LINES = 15  # the controls' width, in line heights


class ScalingTab(QWidget):
    started = Signal()

    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self._runner = runner
        self._table: Table | None = None
        self._source: Path | None = None  # of the study's rows, which no export may replace
        self._running = False
        self._unsaved: Study | None = None  # measured here, and in no file yet

        self.form = PlanForm()
        self.run_button = button(
            "Run study", "Measure, or stop and keep the finished cells.", self._run_or_cancel
        )
        self.progress = described(QProgressBar(maximum=1000, textVisible=False), "The share done.")
        self.status = label(muted=True)
        self.open_button = button("Open…", "Open a study's CSV, from any machine.", self._open)
        self.overlay_button = button(
            "Overlay…", "Draw a saved study beside this one, or remove it.", self._overlay
        )
        self.save_button = button("Save CSV…", "Write one row for each cell.", self._save)
        self.report_button = button("Report…", "Write one HTML page with everything.", self.report)
        files = QWidget()
        grid = QGridLayout(files)
        grid.setContentsMargins(0, 0, 0, 0)
        self._file_buttons = (
            self.open_button,
            self.overlay_button,
            self.save_button,
            self.report_button,
        )
        for index, each in enumerate(self._file_buttons):
            grid.addWidget(each, *divmod(index, 2))
        settings = scrolled(self.form)
        self._controls = column(
            settings, self.status, self.progress, self.run_button, files, grow=settings
        )
        self.invitation = Invitation(PRESETS, self._run_preset)
        self.results = Results(self.invitation)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(8, 8, 8, 8)
        layout.setSpacing(10)
        layout.addWidget(self._controls)
        layout.addWidget(self.results, 1)

        self.form.changed.connect(self._show_planned_task)
        self.form.submitted.connect(self.run)
        runner.changed.connect(self._show_progress)
        self._show_planned_task()
        self._fit_controls()
        self._set_state(False, "")

    @property
    def study(self) -> Study | None:
        return self.results.study

    def set_table(self, table: Table | None) -> None:
        """Offer the loaded table as the study's data."""
        self._table = table
        self.form.set_table_name(table.name if table else None)

    def views(self) -> dict[str, QWidget]:
        """The plots of the page in view, and the diagram, by name."""
        return self.results.views()

    def may_discard(self) -> bool:
        is_safe = self.study is None or self.study is not self._unsaved
        return is_safe or dialogs.ask_to_discard(self, "the scaling study", "Save CSV on its tab")

    def run(self) -> None:
        if self._running:
            return
        try:
            plan = self.form.plan()
        except InputError as error:
            self._runner.failed.emit(str(error))
            return
        if not self.may_discard():
            return
        table, before = self._table if plan.data == "loaded" else None, self.study

        def work(task: Task) -> Study:
            from softclust.app.scaling.measure import measure

            load_plots()
            return measure(plan, table, task, lambda study: task.post(grown, study))

        def grown(study: Study) -> None:
            self._source, self._unsaved = table.path if table else None, study
            self._show(study)

        def stopped() -> None:
            kept = "before any cell had finished"
            if self.study and self.study is not before:
                kept = f"with {len(self.study.cells)} of {self.study.planned_cells} cells kept"
            self._set_state(False, f"Stopped, {kept}.")

        self.started.emit()
        self._set_state(True, "Starting")
        self._runner.submit(
            LANE,
            work,
            lambda study: self._set_state(False, f"Measured {len(study.cells)} cells."),
            stopped,
        )

    def open_study(self, path: Path) -> None:
        def opened(study: Study) -> None:
            self._source = None
            self._show(study)
            self._set_state(False, f"Opened {self._name(path)}.")

        self._read(path, opened)

    def overlay_study(self, path: Path) -> None:
        def opened(other: Study) -> None:
            assert self.study
            if other.title != self.study.title:
                self._runner.failed.emit(
                    f"{path.name} is a study of {other.subject}. "
                    f"Overlay one of {self.study.subject}."
                )
                return
            self.results.show_study(self.study, Overlay(path.stem, other))
            differences = ", ".join(other.differences_from(self.study))
            unlike = differences and f" Its work differs: {differences}."
            self._set_state(
                False, f"Open squares show {self._name(path)}, from {other.processor}.{unlike}"
            )

        self._read(path, opened)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._fit_controls()

    def _fit_controls(self) -> None:
        self._controls.setFixedWidth(_CONTROLS_LINES * self.fontMetrics().height())

    def _name(self, path: Path) -> str:
        """Short enough for the status, which can wrap only at spaces."""
        room = self._controls.width() - self.fontMetrics().height()
        return self.fontMetrics().elidedText(path.name, Qt.TextElideMode.ElideMiddle, room)

    def _run_or_cancel(self) -> None:
        if self._running:
            self._runner.cancel(LANE)
        else:
            self.run()

    def _run_preset(self, name: Preset) -> None:
        self.form.use_preset(name)
        self.run()

    def _show(self, study: Study) -> None:
        overlay = self.results.overlay
        alike = overlay and overlay.study.title == study.title
        self.results.show_study(study, overlay if alike else None)

    def _show_planned_task(self) -> None:
        self.results.show_task(TASKS[self.form.algorithm.value][0])

    def _show_progress(self) -> None:
        if self._running and (task := self._runner.tasks.get(LANE)):
            self.progress.setValue(round(task.share * self.progress.maximum()))
            self.status.setText(task.stage.replace(": ", "\n"))

    def _set_state(self, running: bool, status: str) -> None:
        self._running = running
        self.run_button.setText("Cancel" if running else "Run study")
        self.overlay_button.setText("No overlay" if self.results.overlay else "Overlay…")
        self.status.setText(status)
        self.progress.setValue(0)
        self.progress.setVisible(running)
        if running:
            self.run_button.setFocus()
        for part in self.form, self.invitation, self.open_button:
            part.setEnabled(not running)
        for each in self._file_buttons[1:]:
            each.setEnabled(not running and self.study is not None)

    def _open(self) -> None:
        if self.may_discard() and (
            path := dialogs.ask_to_open(self, "Open a scaling study", _STUDY_FILES)
        ):
            self.open_study(path)

    def _overlay(self) -> None:
        if self.study and self.results.overlay:
            self.results.show_study(self.study, None)
            self._set_state(False, "")
        elif path := dialogs.ask_to_open(self, "Overlay a scaling study", _STUDY_FILES):
            self.overlay_study(path)

    def _read(self, path: Path, opened: Callable[[Study], None]) -> None:
        def work(task: Task) -> Study:
            from softclust.app.scaling.store import open_study

            load_plots()
            return open_study(path)

        self._runner.cancel(LANE)
        self._runner.submit(LANE, work, opened)

    def _save(self) -> None:
        def write(study: Study, path: Path, source: Path | None, task: Task) -> None:
            from softclust.app.scaling.store import save_study

            save_study(study, path, source)

        self._export("Save the study", "csv", _STUDY_FILES, write)

    def report(self) -> None:
        if self.study is None:
            self._runner.failed.emit("There is no study yet. Run one, or open its CSV.")
            return
        overlay = self.results.overlay

        def write(study: Study, path: Path, source: Path | None, task: Task) -> None:
            from softclust.app.gui.scaling.report import write_report_apart

            write_report_apart(study, path, source, overlay, task)

        self._export("Save the report", "html", "Web pages (*.html)", write)

    def _export(
        self,
        title: str,
        suffix: str,
        kinds: str,
        write: Callable[[Study, Path, Path | None, Task], None],
    ) -> None:
        study = self.study
        assert study
        name = f"{study.algorithm}-scaling.{suffix}"

        def written(path: Path) -> None:
            self.status.setText(f"Wrote {self._name(path)}.")
            if study is self._unsaved:
                self._unsaved = None

        if path := dialogs.ask_to_save(self, title, name, kinds):
            self.status.setText(f"Writing {self._name(path)}…")
            self._runner.submit(
                self._runner.free_writing_lane(),
                functools.partial(write, study, path, self._source),
                lambda _: written(path),
                lambda: self.status.setText(f"{self._name(path)} was not written."),
            )
