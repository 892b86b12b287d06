"""Everything that leaves the window: files, pictures and the clipboard."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QApplication, QWidget

from softclust.algorithms.errors import InputError
from softclust.app.data.export import write_csv, write_records
from softclust.app.data.table import counted
from softclust.app.files import atomic_write, check_destination
from softclust.app.gui import compiling, dialogs
from softclust.app.gui.opening import TABLES
from softclust.app.gui.recording import write_gif
from softclust.app.gui.report import write_report
from softclust.app.gui.runner import Task
from softclust.app.gui.tabs import AlgorithmTab
from softclust.app.results.cobweb import CobwebResult
from softclust.app.results.repeat import as_command, as_python
from softclust.app.results.result import Result
from softclust.app.results.sources import load_for_model
from softclust.app.results.tree_files import write_tree
from softclust.app.results.trust import trust_of
from softclust.app.results.workspace import SUFFIX, Workspace, is_workspace, save_workspace
from softclust.widgets.pictures import canvas, draw_on, png_bytes
from softclust.widgets.svg import svg_of
from softclust.widgets.theme import theme

if TYPE_CHECKING:
    from softclust.app.gui.window import MainWindow

_KINDS = {
    "csv": "CSV",
    "html": "Web page",
    "gif": "GIF",
    "png": "PNG",
    "svg": "SVG",
    "json": "JSON",
    "dot": "Graphviz",
    "softclust": "Workspace",
}
_FILM_SIZE = 880, 560


class Exporter:
    def __init__(self, window: "MainWindow") -> None:
        self._window, self._document = window, window.document

    def rows(self) -> None:
        self._write_result(
            "clusters.csv",
            lambda result, path, task: write_csv(
                result.table, result.added_columns(task), path, None, task
            ),
        )

    def steps(self) -> None:
        self._write_result(
            "steps.csv",
            lambda result, path, task: write_records(result.step_columns(), path, progress=task),
        )

    def film(self) -> None:
        look = self._window.segments.source.look()
        self._write_result(
            "run.gif",
            lambda result, path, task: write_gif(result, path, _FILM_SIZE, task, task.ask, look),
        )

    def report(self) -> None:
        if self._window.tab is None:
            self._window.scaling.report()
            return
        source, rival = self._document.source, self._window.segments.rival()

        def write(result: Result, path: Path, task: Task) -> None:
            compiling.require(task, *compiling.ALGORITHMS)
            write_report(result, trust_of(result, rival, task), source, path, task, task.ask)

        self._write_result("report.html", write)

    def tree(self, suffix: str) -> None:
        self._write_result(f"tree.{suffix}", write_tree, self._window.cobweb)

    def filled(self) -> None:
        self._write_result("filled.csv", CobwebResult.write_filled, self._window.cobweb)

    def picture(self, name: str, view: QWidget, suffix: str) -> None:
        if playback := self._window.playback:
            playback.pause()  # keep the frame that was asked for through the dialog

        def write(path: Path, task: Task) -> None:
            if suffix == "png":
                blank = canvas(*task.ask(lambda: (view.size(), theme().canvas)))
                content = png_bytes(task.ask(partial(draw_on, blank, view)))
            else:
                content = task.ask(partial(svg_of, view))()
            with atomic_write(path) as temporary:
                temporary.write_bytes(content)

        self._write(f"{name.lower().replace(' ', '-')}.{suffix}", write)

    def assign_new_file(self) -> None:
        if (result := self._result()) and (
            new := dialogs.ask_to_open(
                self._window, "The file to assign", f"Tables ({TABLES});;All files (*)"
            )
        ):

            def write(path: Path, task: Task) -> list[str]:
                table = load_for_model(new, result.table, task)
                applied = result.applied_to(table, task)
                write_csv(table, applied.added_columns(task), path, None, task)
                sizes = zip(applied.names[:8], applied.sizes, strict=False)
                shares = "; ".join(f"{name}: {size:,}" for name, size in sizes)
                outcome = f"Assigned {counted(table.rows, 'row')} of {new.name}. {shares}."
                return [
                    " ".join([outcome, *applied.warnings[:3]]),
                    *applied.warnings[3:],
                    *(f"{new.name}: {warning}" for warning in table.warnings),
                ]

            self._write("clusters.csv", write, stem=new.stem)

    def workspace(self) -> None:
        window, table = self._window, self._document.table
        if table is None:
            window.complain("There is nothing to save yet. Open a table first.")
            return
        tabs = [
            tab
            for tab in sorted(window.algorithms, key=lambda tab: tab is not window.segments.source)
            if tab.result
        ]
        saved = Workspace(
            table,
            tuple(tab.result for tab in tabs if tab.result),
            {tab.lane: tab.saved_step() for tab in tabs},
        )

        def mark_saved(path: Path) -> None:
            if self._document.table is table:
                self._document.unsaved_points = False
                self._document.source = self._document.source or str(path)
            for tab in tabs:
                tab.unsaved_names &= tab.result not in saved.results

        def write(path: Path, task: Task) -> None:
            if not is_workspace(path):
                raise InputError(
                    f"A workspace's name ends in {SUFFIX}. Save it as {path.stem}{SUFFIX}."
                )
            save_workspace(saved, path, task)

        self._write(SUFFIX, write, mark_saved)

    def copy_command(self) -> None:
        self._copy(as_command, "command")

    def copy_python(self) -> None:
        self._copy(as_python, "Python")

    def _copy(self, spell: Callable[[Result, str], str], what: str) -> None:
        if not (result := self._result()):
            return
        if self._document.source is None:
            self._window.complain(
                f"This table is in no file for the {what} to read. Save the workspace first."
            )
            return
        QApplication.clipboard().setText(spell(result, self._document.source))
        self._window.status.flash(f"Copied the {what} that repeats this result.")

    def _result(self, tab: AlgorithmTab[Any] | None = None) -> Result | None:
        """The tab's result, or the one on show, if it matches the columns as they are now."""
        window = self._window
        tab = tab or window.segments.source
        title = window.tabs.tabText(window.tabs.indexOf(tab))
        if self._document.table is None:
            window.complain("There is no result yet. Open a table and run an algorithm first.")
        elif tab.result is None:
            window.complain(f"{title} has no result yet. Run it on its tab first.")
        elif tab.is_outdated:
            window.complain(f"The columns have changed since {title} ran. Run it on its tab again.")
        else:
            return tab.result
        return None

    def _write_result(
        self,
        name: str,
        write: Callable[[Any, Path, Task], Any],
        tab: AlgorithmTab[Any] | None = None,
    ) -> None:
        if result := self._result(tab):
            self._write(name, partial(write, result))

    def _write(
        self,
        name: str,
        write: Callable[[Path, Task], Any],
        done: Callable[[Path], object] | None = None,
        stem: str = "",
    ) -> None:
        """`write` may return messages to show."""
        table, suffix = self._document.table, name.rpartition(".")[2]
        stem = stem or (Path(table.name).stem if table else "softclust")
        suggestion = stem + name if name.startswith(".") else f"{stem}-{name}"
        path = dialogs.ask_to_save(
            self._window, f"Save as {_KINDS[suffix]}", suggestion, f"{_KINDS[suffix]} (*.{suffix})"
        )
        if path is None:
            return

        def work(task: Task) -> Any:
            check_destination(path, table.path if table else None)
            return write(path, task)

        def finished(messages: list[str] | None) -> None:
            self._window.status.flash(f"Saved {path.name}.")
            if messages:
                self._window.problem.say(messages)
            if done:
                done(path)

        self._window.runner.submit(self._window.runner.free_writing_lane(), work, finished)
