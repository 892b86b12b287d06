"""The menus. Each command is one action, which buttons and keys share."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from softclust import __version__
from softclust.app.data.samples import SAMPLES
from softclust.app.lessons import lessons
from softclust.app.results.sources import SAMPLE
from softclust.widgets.theme import Scheme

if TYPE_CHECKING:
    from softclust.app.gui.window import MainWindow

_KEYS = QKeySequence.StandardKey
_SCHEMES: dict[Scheme, str] = {"system": "S&ystem theme", "light": "&Light", "dark": "&Dark"}


class Menus:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self.actions: dict[str, QAction] = {}  # by their text, without & and …
        self._file(window.menuBar().addMenu("&File"))
        self._edit(window.menuBar().addMenu("&Edit"))
        self._view(window.menuBar().addMenu("&View"))
        self._playback(window.menuBar().addMenu("&Playback"))
        menu = window.menuBar().addMenu("&Lessons")
        for index, lesson in enumerate(lessons().values(), 1):
            self._add(
                menu,
                f"&{index}  {lesson.title}",
                "Start this guided lesson.",
                partial(window.lesson_bar.begin, lesson),
                f"Alt+{index}" if index < 10 else "",
            )
        about = (
            f"Softclust {__version__}. Fuzzy C-Means after Dunn (1973) and Bezdek (1981); "
            "COBWEB after Fisher (1987). The manual is in the docs folder."
        )
        self._add(
            window.menuBar().addMenu("&Help"),
            "&About",
            "The version and credits.",
            lambda: window.problem.say([about], "tip"),
        )

    def _add(
        self,
        menu: QMenu,
        text: str,
        tip: str,
        do: Callable[[], object],
        keys: str | QKeySequence.StandardKey = "",
    ) -> QAction:
        action = menu.addAction(text)
        action.setStatusTip(tip)
        action.setToolTip(tip)
        action.triggered.connect(lambda: do())
        if keys:
            action.setShortcut(QKeySequence(keys))
            self._window.addAction(action)  # so that it works while the menu bar is hidden
        self.actions[text.partition("\t")[0].replace("&", "").removesuffix("…")] = action
        return action

    def _file(self, menu: QMenu) -> None:
        window, export = self._window, self._window.exporter
        self._add(menu, "&Open…", "Open a table or a workspace.", window.opener.browse, _KEYS.Open)
        recent = menu.addMenu("Open &recent")
        recent.aboutToShow.connect(lambda: self._list_recent(recent))
        samples = menu.addMenu("Sa&mples")
        for key, sample in SAMPLES.items():
            self._add(
                samples,
                sample.title,
                f"{sample.description}. {sample.credit}",
                partial(window.opener.open, SAMPLE + key),
            )
        self._add(
            menu,
            "&Paint points",
            "Draw a data set with the mouse.",
            window.start_painting,
            _KEYS.New,
        )
        menu.addSeparator()
        self._add(
            menu,
            "&Save workspace…",
            "Save the data, settings, models and names in one file.",
            export.workspace,
            _KEYS.Save,
        )
        self._add(
            menu,
            "&Assign a new file…",
            "Put another file's rows into these clusters.",
            export.assign_new_file,
        )
        menu.addSeparator()
        self._add(
            menu,
            "&Export rows…",
            "Write every row with its cluster, as CSV.",
            export.rows,
            "Ctrl+E",
        )
        self._add(
            menu, "Export repor&t…", "Write a self-contained HTML report.", export.report, "Ctrl+R"
        )
        more = menu.addMenu("E&xport other")
        self._add(more, "Run as &GIF…", "Write the run as an animation.", export.film)
        self._add(
            more, "&Steps as CSV…", "Write each iteration or each row's operators.", export.steps
        )
        self._add(
            more, "Tree as &JSON…", "Write COBWEB's concept tree.", partial(export.tree, "json")
        )
        self._add(
            more,
            "Tree as &DOT…",
            "Write the top of COBWEB's tree for Graphviz.",
            partial(export.tree, "dot"),
        )
        self._add(
            more, "Table with gaps &filled…", "Have COBWEB fill the missing cells.", export.filled
        )
        self.pictures = {
            suffix: menu.addMenu(f"Export view as {title}")
            for suffix, title in (("png", "P&NG"), ("svg", "S&VG"))
        }
        for suffix, submenu in self.pictures.items():
            submenu.aboutToShow.connect(partial(self._list_views, suffix))
        menu.addSeparator()
        self._add(menu, "&Quit", "Close Softclust.", window.close, "Ctrl+Q")

    def _edit(self, menu: QMenu) -> None:
        window = self._window
        self._add(
            menu,
            "&Paste cells",
            "Cluster cells copied from a spreadsheet.",
            window.opener.paste,
            _KEYS.Paste,
        )
        self._add(
            menu,
            "Copy as &command",
            "Copy the command that repeats this result.",
            window.exporter.copy_command,
            "Ctrl+Shift+C",
        )
        self._add(
            menu,
            "Copy as P&ython",
            "Copy Python that repeats this result.",
            window.exporter.copy_python,
        )

    def _view(self, menu: QMenu) -> None:
        window = self._window
        for index in range(window.tabs.count()):
            page = window.tabs.widget(index)
            assert page is not None
            self._add(
                menu,
                window.tabs.tabText(index),
                window.tabs.tabToolTip(index),
                partial(window.show_tab, page),
                f"Ctrl+{index + 1}",
            )
        menu.addSeparator()
        for text, tip, do, keys, on in (
            ("&Settings panel", "Show or hide the left panel.", window.arrange, "F8", True),
            ("&Inspector", "Show or hide the right panel.", window.arrange, "F9", True),
            (
                "&Presentation",
                "Full screen with large type. Esc leaves it.",
                window.present,
                "F5",
                False,
            ),
        ):
            action = self._add(menu, text, tip, do, keys)
            action.setCheckable(True)
            action.setChecked(on)
        menu.addSeparator()
        schemes = QActionGroup(menu)
        for scheme, text in _SCHEMES.items():
            action = self._add(
                menu, text, "Choose the colours.", partial(window.set_scheme, scheme)
            )
            action.setCheckable(True)
            action.setChecked(scheme == window.scheme)
            schemes.addAction(action)

    def _playback(self, menu: QMenu) -> None:
        """These keys are not shortcuts: a slider or table that has the focus gets them first."""
        window = self._window

        def drive(name: str, *arguments: int) -> Callable[[], object]:
            return lambda: window.playback and getattr(window.playback, name)(*arguments)

        self.transport = [
            self._add(menu, "To the &start\tHome", "Go to the start (Home).", drive("seek", 0)),
            self._add(menu, "Step &back\tLeft", "Step back (←).", drive("move", -1)),
            self._add(menu, "&Play or pause\tSpace", "Play or pause (Space).", drive("toggle")),
            self._add(menu, "Step &forward\tRight", "Step forward (→).", drive("move", 1)),
            self._add(menu, "To the &end\tEnd", "Go to the end (End).", drive("seek", 2**31)),
        ]
        self._add(
            menu, "S&lower\t[", "Slow playback down.", lambda: window.playback_bar.change_speed(-1)
        )
        self._add(
            menu, "F&aster\t]", "Speed playback up.", lambda: window.playback_bar.change_speed(1)
        )
        self._add(
            menu,
            "Next &merge or split\tM",
            "Jump forward in COBWEB's run.",
            partial(window.cobweb.jump, 1),
        )
        self._add(
            menu,
            "P&revious merge or split\tShift+M",
            "Jump back in COBWEB's run.",
            partial(window.cobweb.jump, -1),
        )
        self.by_key = {
            QKeySequence(each.text().partition("\t")[2]).toString(): each for each in menu.actions()
        }
        menu.addSeparator()
        self.clicker = [
            self._add(
                menu,
                "&Next page or step",
                "What a clicker's forward button does.",
                partial(window.click_through, 1),
                "PgDown",
            ),
            self._add(
                menu,
                "Pre&vious page or step",
                "What a clicker's back button does.",
                partial(window.click_through, -1),
                "PgUp",
            ),
        ]

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in self._window.opener.recent():
            menu.addAction(path.replace("&", "&&"), partial(self._window.opener.open, path))
        if menu.isEmpty():
            menu.addAction("None yet").setEnabled(False)

    def _list_views(self, suffix: str) -> None:
        menu = self.pictures[suffix]
        menu.clear()
        for name, view in self._window.views().items():
            menu.addAction(f"{name}…", partial(self._window.exporter.picture, name, view, suffix))
        if menu.isEmpty():
            menu.addAction("Nothing is drawn yet").setEnabled(False)
