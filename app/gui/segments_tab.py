"""From clusters to segments: what they are, how many there should be, and how far to trust them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QColor, QHideEvent
from PySide6.QtWidgets import QTableWidget, QTableWidgetItem, QTabWidget, QVBoxLayout, QWidget

from softclust.app.gui import compiling
from softclust.app.gui.advice import Advice, AdvicePage, advise
from softclust.app.gui.document import Document
from softclust.app.gui.inspecting import row_page
from softclust.app.gui.runner import Runner, Task
from softclust.app.gui.tabs import AlgorithmTab, Tab
from softclust.app.pages import render
from softclust.app.results.profiles import Profiles, profiles_of
from softclust.app.results.result import Result
from softclust.app.results.trust import Trust, trust_of
from softclust.app.wording import percent
from softclust.widgets.controls import Choice, button, column, described, label, split, tooltip
from softclust.widgets.page_view import PageView
from softclust.widgets.palette import cluster_colour
from softclust.widgets.slider import Slider

_LISTED = 200
_WORKING = '<p class="muted">Working…</p>'
_STOPPED = "Stopped. Click the tab above to try again."


class SegmentsTab(Tab):
    def __init__(
        self, document: Document, runner: Runner, algorithms: Sequence[AlgorithmTab[Any]]
    ) -> None:
        super().__init__(document, runner)
        self._algorithms = algorithms
        self.algorithm = Choice(
            "Whose clusters to examine.",
            zip(("Fuzzy C-Means", "COBWEB"), algorithms, strict=True),
            self.activate,
        )
        self.count = Slider(
            "The number of clusters.",
            (1, 12),
            1000,
            0,
            lambda: self.source.use_clusters(int(self.count.value)),
        )
        self.controls = column(
            self.algorithm, label("Clusters"), self.count, label("Deliver", bold=True)
        )
        self.list = described(
            QTableWidget(0, 4), "The clusters. Double-click a name, or press F2, to change it."
        )
        self.list.setHorizontalHeaderLabels(
            ["Name (editable)", "Rows", "Share", "What sets it apart"]
        )
        self.list.horizontalHeader().setStretchLastSection(True)
        self.list.verticalHeader().hide()
        self.list.setTabKeyNavigation(False)
        self.list.setSelectionBehavior(self.list.SelectionBehavior.SelectRows)
        self.list.setSelectionMode(self.list.SelectionMode.SingleSelection)
        self.table = PageView("Each cluster's means and shares against the whole table.")
        self.advice = AdvicePage(lambda count: self.source.use_clusters(count))
        self.trust = PageView("Stability, and agreement with the label and the other algorithm.")
        self.pages = QTabWidget(documentMode=True)
        for page, title, tip in (
            (
                split(Qt.Orientation.Vertical, (self.list, 2), (self.table, 3)),
                "What are they?",
                "Sizes, names and profiles.",
            ),
            (self.advice, "How many?", "Compare numbers of clusters."),
            (self.trust, "Can I trust them?", "Stability and agreement."),
        ):
            self.pages.setTabToolTip(self.pages.addTab(page, title), tip)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 4, 0, 0)
        layout.addWidget(self.pages)
        self.profiles: Profiles | None = None
        self._done: dict[
            str, tuple[object, Any]
        ] = {}  # for each page: what it was made from, and it
        self.pages.currentChanged.connect(self._refresh)
        self.pages.tabBarClicked.connect(self._page_clicked)
        self.list.itemChanged.connect(lambda item: self.source.rename(item.row(), item.text()))
        self.list.itemSelectionChanged.connect(self._cluster_chosen)
        for tab in algorithms:
            tab.result_changed.connect(self._refresh)
            tab.stopped.connect(self._show_failure)
        document.table_changed.connect(self._refresh)  # after both algorithms have heard of it
        runner.failed.connect(self._show_failure)

    @property
    def source(self) -> AlgorithmTab[Any]:
        return self.algorithm.value

    def offer(self, actions: Sequence[QAction]) -> None:
        """Repeat the menu's ways to deliver as buttons."""
        layout = self.controls.layout()
        assert isinstance(layout, QVBoxLayout)
        for action in actions:
            layout.insertWidget(
                layout.count() - 1, button(action.iconText(), action.statusTip(), action.trigger)
            )

    def activate(self) -> None:
        self.source.activate()
        self._refresh()

    def retry(self) -> None:
        self.source.retry()
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._refresh()  # drops work that would come back to another algorithm's clusters

    def notes(self) -> list[str]:
        return self.source.notes()

    def views(self) -> dict[str, QWidget]:
        return {"This page": self.pages.currentWidget()}

    def inspector(self) -> str:
        result, row = self.source.result, self.document.row
        if result is None or self.profiles is None:
            return ""
        cluster = min(max(self.list.currentRow(), 0), result.count - 1)
        return render(
            "inspector/segment.html",
            result=result,
            cluster=cluster,
            sentence=self.profiles.sentences[cluster],
            examples=self.profiles.examples[cluster],
            row_page="" if row is None else "<p></p>" + row_page(result.table, row),
        )

    def rival(self) -> Result | None:
        """The other algorithm's result, if it is of the table as it stands."""
        others = (tab.result for tab in self._algorithms if tab is not self.source)
        return next((each for each in others if each and each.table is self.document.table), None)

    def _page_clicked(self, index: int) -> None:
        if index == self.pages.currentIndex():
            self.retry()

    def _refresh(self) -> None:
        result: Result | None = self.source.result
        self.profiles = None
        if result is None or not self.isVisible():
            self.runner.cancel("profiles", "advice", "trust")
            self.list.setRowCount(0)
            self.advice.wait()
            for page in self.table, self.trust:
                page.show_page(lambda: _WORKING)
            if result is None:
                self._done.clear()
                self._show_failure()
            self.told.emit()
            return
        if self.source.lane not in self.runner.tasks:
            self.count.value = result.count
        self._need(
            "profiles", result.labels, lambda task: profiles_of(result, task), self._show_profiles
        )
        if self.pages.currentWidget() is self.advice:

            def consider(task: Task) -> Advice:
                compiling.require(task, "advice")
                advice = advise(result, task)
                for index in range(len(advice.series)):
                    task.ask(partial(self.advice.plots.reserve, index + 1))
                return advice

            if not self._need("advice", result.model_key(), consider, self.advice.show_advice):
                self.advice.wait()
        elif self.pages.currentWidget() is self.trust:
            rival = self.rival()

            def check(task: Task) -> Trust:
                compiling.require(task, *compiling.ALGORITHMS)
                return trust_of(result, rival, task)

            if not self._need("trust", (result.labels, rival), check, self._show_trust):
                self.trust.show_page(lambda: _WORKING)

    def _need(
        self, lane: str, key: Any, work: Callable[[Task], Any], show: Callable[[Any], None]
    ) -> bool:
        """Show what was made from `key`, now if it is at hand. Says whether it was."""
        if lane in self._done and _same(self._done[lane][0], key):
            self.runner.cancel(lane)
            show(self._done[lane][1])
            return True

        def finished(value: Any) -> None:
            self._done[lane] = key, value
            show(value)

        self.runner.submit(lane, work, finished, self._show_failure)
        return False

    def _show_failure(self, *_: object) -> None:
        if not self.runner.tasks.keys() & {"profiles", "advice", "trust", self.source.lane}:
            if self.advice.use.isHidden():
                self.advice.verdict.setText(_STOPPED)
            for page in self.table, self.trust:
                if page.toPlainText() == "Working…":
                    page.show_page(lambda: f'<p class="muted">{_STOPPED}</p>')

    def _show_profiles(self, profiles: Profiles) -> None:
        result, self.profiles = self.source.result, profiles
        assert result is not None
        self.list.blockSignals(True)
        if self.document.lit is None:
            self.list.clearSelection()
        self.list.setRowCount(min(result.count, _LISTED))
        for cluster, name in enumerate(result.names[:_LISTED]):
            size = result.sizes[cluster]
            for place, text in enumerate(
                (name, f"{size:,}", percent(size / result.sizes.sum()), profiles.sentences[cluster])
            ):
                item = self.list.item(cluster, place)
                if item is None:
                    self.list.setItem(cluster, place, item := QTableWidgetItem())
                item.setText(text)
                item.setToolTip(tooltip(text))
                if place:
                    item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
                else:
                    item.setData(
                        Qt.ItemDataRole.DecorationRole, QColor(cluster_colour(result.hues[cluster]))
                    )
        self.list.blockSignals(False)
        for place in range(3):
            self.list.resizeColumnToContents(place)
        self.list.resizeRowsToContents()
        self.table.show_page(
            lambda: render("inspector/profiles.html", result=result, profiles=profiles)
        )
        self.told.emit()

    def _show_trust(self, trust: Trust) -> None:
        result = self.source.result
        self.trust.show_page(lambda: render("inspector/trust.html", result=result, trust=trust))

    def _cluster_chosen(self) -> None:
        if self.source.result and self.list.selectedItems():
            self.source.light(self.list.currentRow())


def _same(first: Any, second: Any) -> bool:
    """Arrays and results count as the same only if they are one object."""
    if isinstance(first, tuple):
        return (
            isinstance(second, tuple)
            and len(first) == len(second)
            and all(map(_same, first, second))
        )
    return first is second or (isinstance(first, int | float | str) and first == second)
