"""Getting data into the window: files, samples, pasted cells and workspaces."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QApplication, QWidget

from softclust.app.data.read import read_pasted
from softclust.app.data.table import DETECT, ReadOptions, Table
from softclust.app.gui import compiling, dialogs
from softclust.app.gui.document import Document
from softclust.app.gui.runner import Runner, Task
from softclust.app.results.sources import file_of, load_table
from softclust.app.results.workspace import Workspace, is_workspace, open_workspace

TABLES = "*.csv *.tsv *.txt *.dat *.data *.gz *.xlsx *.xls *.ods *.parquet *.arff"
_RECENT = 8


class Opener(QObject):
    """A load that fails changes nothing."""

    arrived = Signal()  # a table from a new source is in the document
    restored = Signal(object)  # so is this `Workspace`'s
    reread = Signal()  # so is the same source, read with other options
    unreadable = Signal(object)  # other `ReadOptions` might help; call `retry`

    def __init__(
        self, window: QWidget, document: Document, runner: Runner, unsaved: Callable[[], str]
    ) -> None:
        """`unsaved()` names what would be lost if the document were replaced."""
        super().__init__(window)
        self._window, self._document, self._runner, self._unsaved = (
            window,
            document,
            runner,
            unsaved,
        )
        self._failed: tuple[str | None, str | None] = None, None

    @staticmethod
    def recent() -> list[str]:
        return list(QSettings().value("recent", [], list))  # type: ignore[call-overload]

    def may_discard(self) -> bool:
        what = self._unsaved()
        return not what or dialogs.ask_to_discard(self._window, what, "File > Save workspace")

    def browse(self) -> None:
        if path := dialogs.ask_to_open(
            self._window, "Open", f"Tables and workspaces ({TABLES} *.softclust);;All files (*)"
        ):
            self.open(str(path))

    def open(self, source: str, then: Callable[[], object] | None = None) -> None:
        """`source` is a path or `sample:NAME`. `then` runs in place of the usual start."""
        if not self.may_discard():
            return
        if (path := file_of(source)) and is_workspace(path):
            self._open_workspace(path.absolute())
        else:
            self._read(
                str(path.absolute()) if path else source, None, DETECT, then or self.arrived.emit
            )

    def paste(self, text: str | None = None) -> None:
        if self.may_discard():
            self._read(
                None,
                QApplication.clipboard().text() if text is None else text,
                DETECT,
                self.arrived.emit,
            )

    def read_again(self, options: ReadOptions, refused: Callable[[], object]) -> None:
        if self.may_discard():
            self._read(
                self._document.source, self._document.pasted, options, self.reread.emit, refused
            )
        else:
            refused()

    def retry(self, options: ReadOptions) -> None:
        self._read(*self._failed, options, self.arrived.emit)

    def _read(
        self,
        source: str | None,
        pasted: str | None,
        options: ReadOptions,
        then: Callable[[], object],
        refused: Callable[[], object] | None = None,
    ) -> None:
        def read(task: Task) -> Table:
            try:
                return (
                    read_pasted(pasted or "", options, task)
                    if source is None
                    else load_table(source, task, **asdict(options))
                )
            except ValueError:
                if refused is None and (pasted or ((path := file_of(source)) and path.is_file())):
                    task.post(self._offer_retry, source, pasted, options)
                raise

        def arrive(table: Table) -> None:
            self._remember(file_of(source))
            self._document.set_table(table, "new", source, pasted)
            then()

        self._runner.submit("data", read, arrive, refused)

    def _offer_retry(self, source: str | None, pasted: str | None, options: ReadOptions) -> None:
        self._failed = source, pasted
        self.unreadable.emit(options)

    def _open_workspace(self, path: Path) -> None:
        def read(task: Task) -> Workspace:
            compiling.require(task, *compiling.ALGORITHMS)
            return open_workspace(path, task)

        def arrive(workspace: Workspace) -> None:
            self._remember(path)
            self._document.set_table(workspace.table, "new", str(path))
            self.restored.emit(workspace)

        self._runner.submit("data", read, arrive)

    def _remember(self, path: Path | None) -> None:
        if path:
            QSettings().setValue(
                "recent", list(dict.fromkeys([str(path), *self.recent()]))[:_RECENT]
            )
