"""The status bar: notes on what is shown, the work in progress, and a way to cancel it."""

import time

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar

from softclust.app.gui.runner import Runner
from softclust.widgets.controls import button, label
from softclust.widgets.notice import Notice

_WORTH_SHOWING = 0.25  # seconds; anything quicker would only flicker


class Status(QStatusBar):
    def __init__(self, runner: Runner) -> None:
        super().__init__(sizeGripEnabled=False)
        self._runner = runner
        self.stage, self._bar = label(wrap=False), QProgressBar(textVisible=False)
        self._bar.setFixedSize(160, 12)
        self.cancel = button("Cancel", "Stop the work in progress (Esc).", self.cancel_work)
        policy = self.cancel.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.cancel.setSizePolicy(policy)
        # Room is always kept for a note, so that the plots hold still when a slider raises one.
        self.notes = Notice()
        self.notes.layout().setContentsMargins(10, 1, 1, 1)  # type: ignore[union-attr]
        self.addWidget(self.notes, 1)
        self.notes.hide()
        self._keep_room()
        for part in self.stage, self._bar, self.cancel:
            self.addPermanentWidget(part)
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._refresh)
        runner.changed.connect(lambda: self._timer.isActive() or self._timer.start())
        self._refresh()

    def flash(self, message: str) -> None:
        self.showMessage(message, 6000)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._keep_room()

    def _keep_room(self) -> None:
        self.setMinimumHeight(self.cancel.sizeHint().height() + 7)

    def cancel_work(self, *spared: str) -> bool:
        """Says whether there was any. Compiling goes on: every later run needs it."""
        lanes = self._runner.tasks.keys() - {"compile", *spared}
        self._runner.cancel(*lanes)
        self._refresh()
        if lanes:
            self.flash("Cancelled.")
        return bool(lanes)

    def _refresh(self) -> None:
        tasks = [
            task
            for task in self._runner.tasks.values()
            if time.monotonic() - task.started > _WORTH_SHOWING
        ]
        # Loading cached kernels at start-up is nothing that anybody waits for.
        tasks = [task for task in tasks if task.lane != "compile" or task.stage != "Working"]
        self.stage.setVisible(bool(tasks))
        self._bar.setVisible(bool(tasks))
        self.cancel.setVisible(any(task.lane != "compile" for task in tasks))
        if tasks:
            self.stage.setText(f"{tasks[-1].stage}…")
            self._bar.setRange(0, 100 if tasks[-1].share else 0)
            self._bar.setValue(round(100 * tasks[-1].share))
        if not self._runner.tasks:
            self._timer.stop()
