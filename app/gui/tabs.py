"""What the window expects of a tab, and what the two algorithms' tabs have in common."""

from collections.abc import Callable
from typing import Generic, Literal, TypeVar

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QStackedLayout, QVBoxLayout, QWidget

from softclust.app.data.table import Table
from softclust.app.gui.document import Change, Document
from softclust.app.gui.look import Look
from softclust.app.gui.playback import Playback
from softclust.app.gui.runner import Runner, Task
from softclust.app.pages import prepare
from softclust.app.results.result import Result
from softclust.widgets.controls import button, label, row

Kind = TypeVar("Kind", bound=Result)
# Where playback goes once a fit is shown: a step, or one of these.
Then = int | Literal["play", "end", "stay"]
Inherit = Callable[[Kind], Kind]  # gives a new fit the names and colours of the one before
Job = Callable[[Task, Inherit[Kind]], tuple[Kind, Callable[[], None]]]
_OUTDATED = "This result is from before the columns changed. Click the tab to fit again."
_PATIENCE_MS = 100  # how long a change of settings lets the fit before it run on


class Tab(QWidget):
    told = Signal()  # the sentence, the inspector or the notes are out of date

    def __init__(self, document: Document, runner: Runner) -> None:
        super().__init__()
        self.document, self.runner = document, runner
        self.controls = QWidget()  # shown on the left

    def activate(self) -> None:
        """The tab has come to the front, or the table changed while it was there."""

    def retry(self) -> None:
        """The user chose the tab that is already in front."""

    def inspector(self) -> str:
        raise NotImplementedError

    def notes(self) -> list[str]:
        return list(self.document.table.warnings) if self.document.table else []

    def views(self) -> dict[str, QWidget]:
        """What can be exported as a picture."""
        raise NotImplementedError

    def follow_link(self, kind: str, number: int) -> None:
        if kind == "row":
            self.document.select(number, self.document.lit)
        elif kind == "nothing":
            self.document.select()


class AlgorithmTab(Tab, Generic[Kind]):
    """Fits when it is first looked at, and keeps its last good result through any failure."""

    result_changed = Signal()  # but not when it goes with its table
    fitting = Signal()
    stopped = Signal()  # a fit failed or was cancelled
    lane: str

    def __init__(
        self, document: Document, runner: Runner, playback: Callable[[QWidget], Playback]
    ) -> None:
        super().__init__(document, runner)
        self.result: Kind | None = None
        self.playback = playback(self)
        self.sentence = ""
        self.unsaved_names = False
        self._named: Result | None = None  # the result in which the user last edited a name
        self._coloured: Result | None = None  # the latest; it outlives a stroke of paint
        self._lit: np.ndarray | None = None  # the cluster that was last lit from here
        self._tried: Table | None = None
        self._then: Then = "play"
        self._wanted: Then = "end"  # for the fit that waits on `_patience`
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(lambda: self.refit(self._wanted))
        self._waiting = label(muted=True)
        self._waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._retry = button(
            "Run", "Fit with the settings on the left.", lambda: self.refit("play")
        )
        placeholder = QWidget()
        inside = QVBoxLayout(placeholder)
        inside.addStretch()
        inside.addWidget(self._waiting)
        inside.addWidget(row(None, self._retry, None))
        inside.addStretch()
        self._pages = QStackedLayout(self)
        self._pages.addWidget(placeholder)
        document.table_changed.connect(self._table_changed)
        runner.changed.connect(self._show_waiting)

    def activate(self) -> None:
        if self.document.table is not self._tried:
            self.refit(self._then)

    @property
    def is_outdated(self) -> bool:
        """Whether a column's kind or role has changed since the result was fitted."""
        return self.result is not None and self.result.table is not self.document.table

    def notes(self) -> list[str]:
        stuck = self.is_outdated and self.lane not in self.runner.tasks
        return (
            [_OUTDATED] * stuck
            + super().notes()
            + list(self.result.warnings if self.result else ())
        )

    def retry(self) -> None:
        """Fit if the last attempt left no current result."""
        if (self.result is None or self.is_outdated) and self.lane not in self.runner.tasks:
            self.refit(self._then)

    def refit(self, then: Then = "end") -> None:
        """Fit with the controls' settings."""
        if self.document.table:
            self.fitting.emit()
            self._run(self.document.table, None, then)

    def adjust(self, then: Then = "end") -> None:
        """Refit for a moving slider. Replacing every fit would draw none until it stopped."""
        running = self.runner.tasks.get(self.lane)
        if running is None or self.result is None:
            self.refit(then)
        elif not self._patience.isActive():
            self._wanted = then
            self._patience.start()

    def restore(self, result: Kind, step: int | None) -> None:
        """Show a result from a workspace, with playback at a `saved_step`."""
        self._named = result if result.edited_names else None
        self.show_settings(result)
        self._run(result.table, result, "end" if step is None else step)

    def saved_step(self) -> int:
        return self.playback.step

    def _run(self, table: Table, restored: Kind | None, then: Then) -> None:
        self._tried = table
        self._patience.stop()
        job, named, coloured = self._job(table, restored), self._named, self._coloured

        def inherit(result: Kind) -> Kind:
            result = result.with_names_of(named) if named else result
            return result.with_hues_of(coloured) if coloured else result

        def work(task: Task) -> tuple[Kind, Callable[[], None]]:
            result, show = job(task, inherit)
            _ = result.sizes, result.ari  # cached here, where a million rows stall nobody
            prepare("parts.html", "inspector/overview.html")
            return result, show

        self.runner.submit(self.lane, work, lambda done: self._fitted(*done, then), self._abandoned)

    def follow_link(self, kind: str, number: int) -> None:
        if kind == "cluster" and self.result:
            lit = self.document.lit
            is_lit = lit is not None and np.array_equal(lit, self.result.labels == number)
            self.light(None if is_lit else number)
        super().follow_link(kind, number)

    def light(self, cluster: int | None) -> None:
        self._lit = (
            None if self.result is None or cluster is None else self.result.labels == cluster
        )
        self.document.select(lit=self._lit)

    def look(self) -> Look:
        raise NotImplementedError

    def use_clusters(self, count: int) -> None:
        raise NotImplementedError

    def rename(self, cluster: int, name: str) -> None:
        assert self.result is not None
        self._named = self.result = self.result.renamed(cluster, name)
        self.unsaved_names = True
        self.result_changed.emit()

    def show_settings(self, result: Kind) -> None:
        raise NotImplementedError

    def _job(self, table: Table, restored: Kind | None) -> Job[Kind]:
        """Read the controls now. The job returns a result, and a function that shows it."""
        raise NotImplementedError

    def _last_step(self) -> int:
        raise NotImplementedError

    def _forget(self, change: Change) -> None:
        """Drop what belongs to the previous table."""

    def _table_changed(self, change: Change) -> None:
        self.runner.cancel(self.lane)
        self._then = "play" if change == "new" else "end"
        if change == "new":
            self._coloured = None
        if change != "roles":
            self.result, self._named, self.unsaved_names, self.sentence = None, None, False, ""
            self._pages.setCurrentIndex(0)
        self._forget(change)
        if self.result is None:
            self.playback.load(0, 0)

    def _fitted(self, result: Kind, show: Callable[[], None], then: Then) -> None:
        if self._lit is not None and self._lit is self.document.lit:
            self.document.select(self.document.row)  # those rows are no longer a cluster
        self.result = self._coloured = result
        self._pages.setCurrentIndex(1)
        show()
        last = self._last_step()
        plays = then == "play" and self.isVisible()
        places = {"play": 0 if plays else last, "end": last, "stay": self.playback.step}
        self.playback.load(last, then if isinstance(then, int) else places[then], plays)
        if self._patience.isActive():
            self.refit(self._wanted)
        self.result_changed.emit()

    def _abandoned(self) -> None:
        self._patience.stop()
        if self.result and not self.is_outdated:  # its starting centres fit only its own columns
            self.show_settings(self.result)
        self.stopped.emit()

    def _show_waiting(self) -> None:
        if self.result is None:
            task = self.runner.tasks.get(self.lane)
            self._waiting.setText(
                f"{task.stage}…" if task else "No result yet. Check the settings on the left."
            )
            self._retry.setVisible(task is None)
