"""The table as it was read, with overrides for how it is read and what each column is."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, get_args

from PySide6.QtWidgets import QVBoxLayout, QWidget

from softclust.app.data.read import retype
from softclust.app.data.table import Column, Kind, Reading, ReadOptions, Role, Table
from softclust.app.gui.document import Document
from softclust.app.gui.inspecting import column_page, row_page
from softclust.app.gui.runner import Runner
from softclust.app.gui.tabs import Tab
from softclust.widgets.controls import Choice, column, form, label, row, whole_number
from softclust.widgets.table_view import TableColumn, TableView

_ENCODINGS = (
    *("utf-8", "utf-16"),
    *(f"cp{page}" for page in range(1250, 1258)),
    *("mac-roman", "shift_jis", "gb18030", "big5", "euc-kr"),
)
_SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "spaces"}
_DECIMALS = {".": "point", ",": "comma"}


class ReadingBar(QWidget):
    """Each override starts on Auto, which says what was detected."""

    def __init__(self, read_again: Callable[[ReadOptions], object]) -> None:
        super().__init__()
        self._options, self._read_again, self._showing = ReadOptions(), read_again, False
        self.encoding = Choice("How the file's bytes stand for letters.", [], self._changed)
        self.separator = Choice("What stands between cells.", [], self._changed)
        self.decimal = Choice("The decimal mark.", [], self._changed)
        self.header_row = whole_number(
            "The line that names the columns; 0 for none.", -1, 10**6, -1
        )
        self.sheet = Choice("The workbook's sheet.", [], self._changed)
        self.header_row.valueChanged.connect(self._changed)
        self._fields = {
            name: column(
                label(name.replace("_", " ").capitalize(), muted=True, wrap=False),
                getattr(self, name),
                gap=1,
            )
            for name in ("sheet", "encoding", "separator", "decimal", "header_row")
        }
        for choice in self.encoding, self.separator, self.decimal, self.sheet:
            choice.setMinimumContentsLength(11)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(6, 4, 6, 4)
        layout.addWidget(row(*self._fields.values(), None))

    def show_reading(self, options: ReadOptions, reading: Reading | None) -> None:
        """With no `reading`, the file could not be read, and every override is offered."""
        self._options, self._showing = options, True
        sheets = reading.sheets or () if reading else ()
        for name, known in (
            ("encoding", dict(zip(_ENCODINGS, _ENCODINGS, strict=True))),
            ("separator", _SEPARATORS),
            ("decimal", _DECIMALS),
            ("sheet", dict(zip(sheets, sheets, strict=True))),
        ):
            choice, found, chosen = (
                getattr(self, name),
                getattr(reading, name, None),
                getattr(options, name),
            )
            automatic = f"Auto: {known.get(found, found)}" if found and chosen is None else "Auto"
            choice.set_options(
                [(automatic, None), *((text, value) for value, text in known.items())]
            )
            choice.value = chosen
        detected = reading is not None and options.header_row is None
        self.header_row.setSpecialValueText(
            f"Auto: {reading.header_row or 'none'}" if reading and detected else "Auto"
        )
        self.header_row.setValue(-1 if options.header_row is None else options.header_row)
        for name, field in self._fields.items():
            field.setVisible(getattr(reading, name) is not None if reading else name != "sheet")
        self._showing = False

    def _changed(self) -> None:
        if not self._showing:
            line = self.header_row.value()
            chosen = {
                name: getattr(self, name).value
                for name in ("encoding", "separator", "decimal", "sheet")
            }
            self._read_again(
                replace(self._options, header_row=None if line < 0 else line, **chosen)
            )


class DataTab(Tab):
    def __init__(
        self,
        document: Document,
        runner: Runner,
        read_again: Callable[[ReadOptions, Callable[[], None]], object],
    ) -> None:
        super().__init__(document, runner)
        self.reading = ReadingBar(lambda options: read_again(options, self.activate))
        self.view = TableView(
            "The file's rows. Click one to inspect it, or a heading to change its column."
        )
        self.kind = Choice(
            "What the column holds. Number codes can be categories.",
            [(each, each) for each in get_args(Kind)],
            self._kind_chosen,
        )
        self.role = Choice(
            "Features enter the fit. A label only colours and scores it.",
            [(each, each) for each in get_args(Role)],
            self._role_chosen,
        )
        self._title, self._reason = label(bold=True), label(muted=True)
        self.controls = column(
            self._title, form(("Kind", self.kind), ("Role", self.role)), self._reason
        )
        self._index, self._shown, self._page = 0, document.table, ""
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.reading)
        layout.addWidget(self.view, 1)
        self.view.row_chosen.connect(lambda index: document.select(index, document.lit))
        self.view.heading_clicked.connect(self.choose_column)
        document.selection_changed.connect(self._show_selection)

    def activate(self) -> None:
        table = self.document.table
        if table is None:
            return
        if table is not self._shown:
            self._shown, self._page = table, ""
            self.view.show_table(table.rows, [_described(each) for each in table.columns])
        self.reading.show_reading(table.options, table.reading)
        self.reading.setVisible(self.document.can_read_again)
        self._show_selection()
        self._show_column()

    def views(self) -> dict[str, QWidget]:
        return {"Table": self.view}

    def choose_column(self, index: int) -> None:
        self._index = index
        self.document.select(None, self.document.lit)
        self._show_column()

    def inspector(self) -> str:
        table = self.document.table
        if table is None:
            return ""
        if self.document.row is not None:
            return row_page(table, self.document.row)
        return self._page

    def _column(self, table: Table) -> Column:
        return table.columns[self._index if self._index < len(table.columns) else 0]

    def _show_column(self) -> None:
        if self.document.table:
            chosen = self._column(self.document.table)
            self._title.setText(chosen.name[:60])
            self.kind.value, self.role.value = chosen.kind, chosen.role
            self._reason.setText(
                f"Why: {chosen.reason}."
                if chosen.reason
                else "Click a column above, or a heading, to change another."
            )
            sample = self.document.sample
            self.runner.submit("column", lambda _: column_page(chosen, sample), self._show_page)

    def _show_page(self, page: str) -> None:
        self._page = page
        self.told.emit()

    def _show_selection(self) -> None:
        if self._shown is self.document.table:
            self.view.light(self.document.lit)
            self.view.point_at(self.document.row)

    def _kind_chosen(self) -> None:
        self._retype("kinds", self.kind.value)

    def _role_chosen(self) -> None:
        self._retype("roles", self.role.value)

    def _retype(self, what: str, choice: str) -> None:
        if table := self.document.table:
            change: dict[str, Any] = {what: {self._column(table).name: choice}}
            self.runner.submit(
                "data",
                lambda _: retype(table, **change),
                lambda typed: self.document.set_table(typed, "roles"),
                self._show_column,
            )


def _described(each: Column) -> TableColumn:
    heading = f"{' '.join(each.name.split())}\n{each.kind} · {each.role}"
    return TableColumn(
        heading,
        each.cell,
        f"{each.name}: {each.reason or each.role}",
        each.kind == "number",
        each.role != "feature",
    )
