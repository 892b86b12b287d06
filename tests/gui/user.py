"""Someone at the window. Everything goes in as mouse, key and drop events."""

from pathlib import Path

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QCheckBox, QMessageBox

from softclust.app.gui import dialogs
from softclust.app.gui.window import MainWindow

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
_PATIENCE_MS = 180_000  # the first test may have to compile


class User:
    def __init__(self, qtbot, monkeypatch):
        self.qtbot, self.window = qtbot, MainWindow()
        self.files = []  # what the next file dialogs will answer
        self.discards, self.questions, self.failures = True, [], []
        for name in "ask_to_open", "ask_to_save":
            monkeypatch.setattr(dialogs, name, lambda *_: self.files.pop(0))
        monkeypatch.setattr(QMessageBox, "question", self._answer)
        self.window.runner.failed.connect(self.failures.append)
        self.window.resize(1280, 720)
        self.window.show()
        self.activate()

    def activate(self):
        with self.qtbot.waitActive(self.window):
            QApplication.processEvents()
            self.window.activateWindow()

    def _answer(self, _window, _title, question, *_):
        self.questions.append(question)
        buttons = QMessageBox.StandardButton
        return buttons.Discard if self.discards else buttons.Cancel

    @property
    def inspector(self):
        return " ".join(self.window.inspector.toPlainText().split())

    @property
    def sentence(self):
        return self.window.playback_bar.sentence.text()

    @property
    def problem(self):
        return " ".join(self.window.problem.messages)

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=_PATIENCE_MS)

    def wait(self):
        QApplication.processEvents()
        self.until(lambda: not self.window.runner.tasks)

    def drop(self, what, onto=None):
        """A path, or text."""
        data, copy = QMimeData(), Qt.DropAction.CopyAction
        if isinstance(what, Path):
            data.setUrls([QUrl.fromLocalFile(what)])
        else:
            data.setText(what)
        onto = onto or self.window
        spot = QPointF(onto.mapTo(self.window, onto.rect().center()))
        for event in QDragEnterEvent, QDropEvent:  # the window system's route, via the QWindow
            QApplication.sendEvent(self.window.windowHandle(), event(spot, copy, data, LEFT, PLAIN))

    def open(self, source):
        """Open a path or a sample, and go to the end of its run."""
        if isinstance(source, Path):
            self.drop(source)
        else:
            self.window.opener.open(f"sample:{source}")
        self.wait()
        self.press("End")

    def press(self, *keys, wait=True):
        for key in keys:
            combination = QKeySequence(key)[0]
            QTest.keyClick(
                self.window.windowHandle(), combination.key(), combination.keyboardModifiers()
            )
            if wait:
                self.wait()

    def type(self, box, text):
        box.setFocus()
        self.press("Ctrl+A")
        QTest.keyClicks(box, text)
        self.press("Return")
        self.window.setFocus()

    def choose(self, choice, text):
        """Pick from a drop-down's list."""
        assert choice.isVisible()
        assert choice.findText(text) >= 0
        choice.showPopup()
        choice.view().setCurrentIndex(choice.model().index(choice.findText(text), 0))
        QTest.keyClick(choice.view(), Qt.Key.Key_Return)
        self.activate()  # with no window manager, a closed list does not hand the keys back
        self.wait()

    def click(self, widget, at=None, double=False):
        assert widget.isVisible()
        if at is None and isinstance(widget, QCheckBox):
            at = QPoint(8, widget.height() // 2)
        widget, at = _target(widget, at)
        QTest.mouseClick(widget, LEFT, PLAIN, at)
        if double:
            QTest.mouseDClick(widget, LEFT, PLAIN, at)
        self.wait()

    def drag(self, widget, *spots):
        surface, start = _target(widget, spots[0])
        QTest.mousePress(surface, LEFT, PLAIN, start)
        for spot in spots[1:]:
            QTest.mouseMove(*_target(widget, spot))
        QTest.mouseRelease(surface, LEFT, PLAIN, _target(widget, spots[-1])[1])
        self.wait()

    def scroll(self, widget, notches):
        surface, at = _target(widget, None)
        turn = QPoint(), QPoint(0, 120 * notches)
        state = Qt.MouseButton.NoButton, PLAIN, Qt.ScrollPhase.NoScrollPhase, False
        QApplication.sendEvent(surface, QWheelEvent(at, surface.mapToGlobal(at), *turn, *state))
        self.wait()

    def turn_to(self, tabs, title):
        index = [tabs.tabText(each) for each in range(tabs.count())].index(title)
        self.click(tabs.tabBar(), tabs.tabBar().tabRect(index).center())

    def menu(self, name, *files):
        self.files += files
        self.window.menus.actions[name].trigger()
        self.wait()


def _target(widget, at):
    widget = widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget
    return widget, widget.rect().center() if at is None else QPointF(at).toPoint()
