"""Small controls. Each takes its tooltip, so that none goes without."""

from collections.abc import Callable, Iterable
from html import escape
from typing import Any, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QScrollArea,
    QSpinBox,
    QSplitter,
    QStyle,
    QStyleOptionButton,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from softclust.widgets.theme import faded, theme

Control = TypeVar("Control", bound=QWidget)


def tooltip(text: str) -> str:
    """Qt reads markup in tooltips; this keeps users' text as text, and wraps long lines."""
    return f"<qt>{escape(text)}</qt>"


def described(control: Control, tip: str) -> Control:
    control.setToolTip(tooltip(tip))
    control.setAccessibleDescription(tip)
    return control


def label(text: str = "", *, bold: bool = False, muted: bool = False, wrap: bool = True) -> QLabel:
    """A label that never reads its text as markup."""
    result = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    if bold:
        font = result.font()
        font.setBold(True)
        result.setFont(font)
    if muted:
        result.setForegroundRole(result.palette().ColorRole.PlaceholderText)
    return result


def button(text: str, tip: str, clicked: Callable[[], object]) -> QPushButton:
    result = described(QPushButton(text), tip)
    result.clicked.connect(lambda: clicked())
    return result


class _CheckBox(QCheckBox):
    def paintEvent(self, event: QPaintEvent) -> None:
        """Fusion outlines the box in a darker shade, which cannot be seen in the dark theme."""
        super().paintEvent(event)
        if self.isEnabled():
            self.initStyleOption(option := QStyleOptionButton())
            box = self.style().subElementRect(QStyle.SubElement.SE_CheckBoxIndicator, option, self)
            with QPainter(self) as painter:
                painter.setPen(faded(theme().muted, 0.6))
                painter.drawRect(box.adjusted(0, 0, -1, -1))


def check_box(text: str, tip: str, clicked: Callable[[], object], on: bool = False) -> QCheckBox:
    """`clicked` runs for the user's changes only."""
    result = described(_CheckBox(text), tip)
    result.setChecked(on)
    result.clicked.connect(lambda: clicked())
    return result


def whole_number(tip: str, lowest: int, highest: int, value: int) -> QSpinBox:
    box = QSpinBox(minimum=lowest, maximum=highest, value=value)
    box.setKeyboardTracking(False)
    return described(box, tip)


class Choice(QComboBox):
    """A drop-down of (text, value) pairs. `chosen` runs for the user's changes only."""

    def __init__(
        self, tip: str, options: Iterable[tuple[str, Any]], chosen: Callable[[], object]
    ) -> None:
        super().__init__()
        described(self, tip)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(8)
        self.set_options(options)
        self.activated.connect(lambda _: chosen())

    def set_options(self, options: Iterable[tuple[str, Any]]) -> None:
        pairs = list(options)
        self._values = [value for _, value in pairs]
        self.clear()
        self.addItems([text for text, _ in pairs])

    @property
    def value(self) -> Any:
        return self._values[self.currentIndex()] if self._values else None

    @value.setter
    def value(self, value: Any) -> None:
        self.setCurrentIndex(self._values.index(value) if value in self._values else 0)


def row(*parts: QWidget | None, margin: int = 0) -> QWidget:
    """Widgets side by side; None is a gap that stretches."""
    holder = QWidget()
    layout = QHBoxLayout(holder)
    layout.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        else:
            layout.addWidget(part)
    return holder


def column(*parts: QWidget, grow: QWidget | None = None, margin: int = 0, gap: int = 6) -> QWidget:
    """Widgets one above another; `grow` takes the spare height."""
    holder = QWidget()
    layout = QVBoxLayout(holder)
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(gap)
    for part in parts:
        layout.addWidget(part, int(part is grow))
    if grow is None:
        layout.addStretch(1)
    return holder


def form(*lines: tuple[str, QWidget] | QWidget) -> QWidget:
    holder = QWidget()
    layout = QFormLayout(holder)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setFieldGrowthPolicy(layout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for line in lines:
        if isinstance(line, tuple):
            layout.addRow(*line)
        else:
            layout.addRow(line)
    return holder


def folded(title: str, tip: str, content: QWidget) -> QWidget:
    """`content` behind a heading that unfolds it."""
    heading = described(QToolButton(autoRaise=True), tip)
    heading.setText(title)
    heading.setCheckable(True)
    heading.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)

    def unfold(opened: bool) -> None:
        heading.setArrowType(Qt.ArrowType.DownArrow if opened else Qt.ArrowType.RightArrow)
        content.setVisible(opened)

    heading.toggled.connect(unfold)
    holder = column(heading, content, grow=content)
    unfold(False)
    return holder


def split(direction: Qt.Orientation, *parts: tuple[QWidget, int]) -> QSplitter:
    """Panes with draggable borders, each with its share of the space."""
    splitter = QSplitter(direction, childrenCollapsible=False, handleWidth=3)
    for index, (part, share) in enumerate(parts):
        splitter.addWidget(part)
        splitter.setStretchFactor(index, share)
    splitter.setSizes([1000 * share for _, share in parts])
    return splitter


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setWidget(content)
    area.setFrameShape(area.Shape.NoFrame)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return area
