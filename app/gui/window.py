"""The main window. It lays the parts out and passes signals on; each tab does its own work."""

from typing import Any

from PySide6.QtCore import QSettings, QSize, Qt, QTimer
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QFont,
    QFontMetrics,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
)
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QMainWindow,
    QStackedWidget,
    QTabWidget,
    QWidget,
)

from softclust.app.data.samples import SAMPLES
from softclust.app.data.table import ReadOptions
from softclust.app.gui.cobweb.tab import CobwebTab
from softclust.app.gui.data_tab import DataTab, ReadingBar
from softclust.app.gui.document import Change, Document
from softclust.app.gui.exporting import Exporter
from softclust.app.gui.fcm.tab import FcmTab
from softclust.app.gui.lesson_bar import LessonBar
from softclust.app.gui.menus import Menus
from softclust.app.gui.opening import Opener
from softclust.app.gui.playback import Playback
from softclust.app.gui.runner import Runner
from softclust.app.gui.scaling.tab import ScalingTab
from softclust.app.gui.segments_tab import SegmentsTab
from softclust.app.gui.sidebar import Sidebar
from softclust.app.gui.status import Status
from softclust.app.gui.tabs import AlgorithmTab, Tab
from softclust.app.results.sources import SAMPLE
from softclust.app.results.workspace import Workspace
from softclust.widgets.controls import column, split
from softclust.widgets.notice import Notice
from softclust.widgets.page_view import PageView
from softclust.widgets.playback_bar import PlaybackBar
from softclust.widgets.theme import Scheme, apply_scheme
from softclust.widgets.welcome import Welcome

_DELIVERIES = (
    "Export rows",
    "Export report",
    "Save workspace",
    "Assign a new file",
    "Copy as command",
    "Copy as Python",
)
_FRAME = QSize(0, 40)  # room for a title bar, whose height is not known until it is shown
_SETTLING_MS = 20
_PANEL_LINES = 17  # a side panel's width, in heights of a line of text


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.setWindowTitle("Softclust")
        self.document, self.runner = Document(self), Runner(self)
        self.opener = Opener(self, self.document, self.runner, self._unsaved)
        self.data = DataTab(self.document, self.runner, self.opener.read_again)
        self.fcm, self.cobweb = (
            FcmTab(self.document, self.runner),
            CobwebTab(self.document, self.runner),
        )
        self.algorithms: tuple[AlgorithmTab[Any], ...] = self.fcm, self.cobweb
        self.segments = SegmentsTab(self.document, self.runner, self.algorithms)
        self.scaling = ScalingTab(self.runner)
        self.exporter, self.lesson_bar, self.status = (
            Exporter(self),
            LessonBar(self),
            Status(self.runner),
        )
        remembered: Any = QSettings()
        self.scheme: Scheme = remembered.value("scheme", "system")
        self._dismissed: set[str] = set()
        self._painting = False
        self._usual_font = QApplication.font()
        self._lay_out()
        self._connect()
        self.resize(QSize(1280, 720).boundedTo(self.screen().availableSize() - _FRAME))
        self.restoreGeometry(remembered.value("geometry", b""))
        self._panels.restoreState(remembered.value("panels", b""))
        self.set_scheme(self.scheme)
        self.arrange()

    def _lay_out(self) -> None:
        self.tabs = QTabWidget(documentMode=True)
        for page, title, tip in (
            (self.data, "Data", "The table, and how it was read."),
            (self.fcm, "Fuzzy C-Means", "Soft clusters of the numeric columns."),
            (self.cobweb, "COBWEB", "A concept tree over categories and numbers."),
            (self.segments, "Segments", "Name, explain, check and deliver the clusters."),
            (self.scaling, "Scaling", "Measure how the algorithms scale."),
        ):
            self.tabs.setTabToolTip(self.tabs.addTab(page, title), tip)
        self.menus = Menus(self)
        self.segments.offer([self.menus.actions[name] for name in _DELIVERIES])
        self.sidebar = Sidebar(
            [tab.controls for tab in (self.data, *self.algorithms, self.segments)]
        )
        self.inspector = PageView("Details of what is selected.")
        self.notes, self.problem, self.retry = (
            self.status.notes,
            Notice(),
            ReadingBar(self.opener.retry),
        )
        self.retry.hide()
        self.playback_bar = PlaybackBar(self.menus.transport)
        self._panels = split(
            Qt.Orientation.Horizontal, (self.sidebar, 0), (self.tabs, 1), (self.inspector, 0)
        )
        self._size_panels(1280)
        self.welcome = Welcome(
            [(key, each.title, each.description, each.credit) for key, each in SAMPLES.items()]
        )
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(column(self._panels, self.playback_bar, grow=self._panels, gap=0))
        self.setCentralWidget(
            column(self.problem, self.retry, self.lesson_bar, self._pages, grow=self._pages, gap=0)
        )
        self.setStatusBar(self.status)
        # A click must not leave the focus on a control that would swallow Space and the arrows.
        for control in (
            *self.findChildren(QAbstractButton),
            *self.findChildren(QComboBox),
            self.inspector,
            self.tabs,
        ):
            control.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def _connect(self) -> None:
        self.welcome.open_clicked.connect(self.opener.browse)
        self.welcome.paint_clicked.connect(self.start_painting)
        self.welcome.scaling_clicked.connect(lambda: self.show_tab(self.scaling))
        self.welcome.sample_clicked.connect(lambda key: self.opener.open(SAMPLE + key))
        self.opener.arrived.connect(self._start)
        self.opener.reread.connect(self._tab_changed)
        self.opener.restored.connect(self._restore)
        self.opener.unreadable.connect(self._offer_retry)
        self.runner.failed.connect(self.complain)
        self.problem.dismissed.connect(self.retry.hide)
        self.notes.dismissed.connect(
            lambda: self._dismissed.update(self.tab.notes() if self.tab else ())
        )
        self.document.table_changed.connect(self._table_changed)
        self.document.selection_changed.connect(self._tell)
        # Qt would hand the focus to the new tab's first button, which takes Space for itself.
        self.tabs.currentChanged.connect(lambda: self.tabs.tabBar().hasFocus() or self.setFocus())
        self.tabs.currentChanged.connect(self._tab_changed)  # second: it may hide that button
        self.tabs.tabBarClicked.connect(self._tab_clicked)
        self.scaling.started.connect(self._clear_problem)
        self.sidebar.column_chosen.connect(self._edit_column)
        self.inspector.link_clicked.connect(
            lambda kind, number: self.tab.follow_link(kind, number) if self.tab else None
        )
        self.playback_bar.scrubbed.connect(
            lambda step: self.playback.seek(step) if self.playback else None
        )
        self.playback_bar.speed_chosen.connect(self._set_speed)
        for tab in self.data, *self.algorithms, self.segments:
            tab.told.connect(self._tell)
        for tab in self.algorithms:
            tab.playback.moved.connect(self._show_position)
            tab.result_changed.connect(self._tell)
            tab.stopped.connect(self._tell)
            tab.fitting.connect(self._clear_problem)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)

    @property
    def tab(self) -> Tab | None:
        """None on the Scaling tab, which stands alone."""
        page = self.tabs.currentWidget()
        return page if isinstance(page, Tab) else None

    @property
    def playback(self) -> Playback | None:
        return self.tab.playback if isinstance(self.tab, AlgorithmTab) else None

    def views(self) -> dict[str, QWidget]:
        return {} if self.welcome.isVisible() else (self.tab or self.scaling).views()

    def show_tab(self, page: QWidget) -> None:
        if page is self.tabs.currentWidget():
            self._tab_changed()
        else:
            self.tabs.setCurrentWidget(page)

    def complain(self, message: str) -> None:
        self.problem.say([message], "error")

    def start_painting(self) -> None:
        if self.opener.may_discard():
            self.runner.cancel("data")
            self.fcm.start_painting()
            self._painting = True
            self.show_tab(self.fcm)

    def click_through(self, direction: int) -> None:
        if self.lesson_bar.lesson:
            self.lesson_bar.turn(direction)
        elif self.playback:
            self.playback.move(direction)

    def set_scheme(self, scheme: Scheme) -> None:
        self.scheme = scheme
        QSettings().setValue("scheme", scheme)
        apply_scheme(scheme)

    def present(self) -> None:
        on = self.menus.actions["Presentation"].isChecked()
        font, screen = QFont(self._usual_font), self.screen().size()
        if on:
            font.setPointSizeF(font.pointSizeF() * max(1.25, screen.height() / 620))
        # The font, the size and the layout arrive one by one, and each would repaint every plot.
        self.setUpdatesEnabled(False)
        QTimer.singleShot(_SETTLING_MS, self, lambda: self.setUpdatesEnabled(True))
        QApplication.setFont(font)
        for part in self.menuBar(), self.sidebar.summary:
            part.setVisible(not on)
        self.setWindowState(
            self.windowState() & ~Qt.WindowState.WindowFullScreen
            | Qt.WindowState(on * Qt.WindowState.WindowFullScreen.value)
        )
        self._size_panels(screen.width() if on else self.normalGeometry().width())

    def arrange(self) -> None:
        """Show the parts that the current tab uses."""
        tab, actions = self.tab, self.menus.actions
        is_empty = self.document.table is None and not (self._painting and tab is self.fcm)
        self._pages.setCurrentIndex(0 if is_empty and tab else 1)
        self.sidebar.setVisible(tab is not None and actions["Settings panel"].isChecked())
        self.inspector.setVisible(tab is not None and actions["Inspector"].isChecked())
        self.sidebar.show_controls(tab.controls if tab else None)
        self.playback_bar.setVisible(self.playback is not None)
        for action in self.menus.clicker:
            action.setEnabled(self.playback is not None)
        self._show_position()
        self._tell()

    def _size_panels(self, width: int) -> None:
        lines = _PANEL_LINES - 3 * self.menus.actions["Presentation"].isChecked()
        side = lines * QFontMetrics(QApplication.font()).height()
        self._panels.setSizes([side, width - 2 * side, side])

    def _follow_system(self) -> None:
        apply_scheme(self.scheme)

    def _tab_clicked(self, index: int) -> None:
        if self.tab and index == self.tabs.currentIndex():
            self.tab.retry()
            self._tell()

    def _tab_changed(self) -> None:
        for tab in self.algorithms:
            if tab is self.tab:
                self.segments.algorithm.value = tab
            else:
                tab.playback.pause()
        self.arrange()
        if self.tab:
            self.tab.activate()

    def _table_changed(self, change: Change) -> None:
        table = self.document.table
        self.setWindowTitle(
            f"{table.name.replace('[*]', '[*][*]')} – Softclust" if table else "Softclust"
        )
        self.sidebar.show_table(table)
        self.scaling.set_table(table)
        self._clear_problem()
        if change == "new":
            self._painting, self._dismissed = False, set()
        else:  # a new table's loader chooses the tab
            self._tab_changed()

    def _start(self) -> None:
        """Set the algorithm that suits a new table running."""
        table, sample = self.document.table, self.document.sample
        assert table is not None
        suits_fcm = any(each.kind == "number" for each in table.features)
        if sample:
            self.fcm.controls.clusters.value, suits_fcm = sample.clusters, sample.algorithm == "fcm"
        self.show_tab(self.fcm if suits_fcm else self.cobweb if table.features else self.data)
        self.setFocus()
        if not table.features:
            self.complain(
                f"{table.name} has no usable column. "
                "Make a column a feature, or check the separator and the header row."
            )

    def _restore(self, workspace: Workspace) -> None:
        tabs = {tab.lane: tab for tab in self.algorithms}
        for result in workspace.results:
            tabs[result.algorithm].restore(result, workspace.steps.get(result.algorithm))
        self.show_tab(tabs[workspace.results[0].algorithm] if workspace.results else self.data)

    def _offer_retry(self, options: ReadOptions) -> None:
        self.retry.show_reading(options, None)
        self.retry.show()

    def _clear_problem(self) -> None:
        self.problem.say(())
        self.retry.hide()

    def _edit_column(self, index: int) -> None:
        self.data.choose_column(index)
        self.show_tab(self.data)

    def _tell(self) -> None:
        tab = self.tab
        self.inspector.show_page(tab.inspector if tab else str)
        self.playback_bar.sentence.setText(tab.sentence if isinstance(tab, AlgorithmTab) else "")
        notes = tuple(note for note in (tab.notes() if tab else ()) if note not in self._dismissed)
        if notes != self.notes.messages:
            self.notes.say(notes)

    def _show_position(self) -> None:
        if playback := self.playback:
            self.playback_bar.show_position(playback.step, playback.last, playback.playing)

    def _set_speed(self, speed: float) -> None:
        for tab in self.algorithms:
            tab.playback.speed = speed

    def _unsaved(self) -> str:
        names = any(tab.unsaved_names for tab in self.algorithms)
        return " and ".join(
            ["the painted points"] * self.document.unsaved_points + ["the edited names"] * names
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Keys that the control in focus had no use for."""
        presentation = self.menus.actions["Presentation"]
        if event.key() == Qt.Key.Key_Escape:
            if self.status.cancel_work("replay"):
                return
            if presentation.isChecked():
                presentation.trigger()
            elif self.tab:
                self.tab.follow_link("nothing", -1)
        elif self.playback and (
            action := self.menus.by_key.get(QKeySequence(event.keyCombination()).toString())
        ):
            action.trigger()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would have the source delete it
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        urls = event.mimeData().urls()
        if len(urls) > 1 or (urls and not urls[0].isLocalFile()):
            self.complain("Drop one file from this computer at a time.")
        elif urls:
            self.opener.open(urls[0].toLocalFile())
        else:
            self.opener.paste(event.mimeData().text())
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.runner.is_writing:
            self.complain("A file is still being written. Wait for it, or cancel it, then close.")
        if self.runner.is_writing or not (self.opener.may_discard() and self.scaling.may_discard()):
            event.ignore()
            return
        if self.menus.actions["Presentation"].isChecked():
            self.menus.actions["Presentation"].trigger()
        QSettings().setValue("geometry", self.saveGeometry())
        QSettings().setValue("panels", self._panels.saveState())
        for tab in self.algorithms:
            tab.playback.pause()
        self.hide()
        self.runner.close()
