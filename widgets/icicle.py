"""A whole tree at a glance: each concept is a band as wide as its rows, under its parent."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QWidget

from softclust.algorithms.cobweb.tree import Tree
from softclust.widgets.controls import described
from softclust.widgets.theme import ink_on, theme
from softclust.widgets.traits import shortened

_LEVELS = 12
_LABELLED_PIXELS = 44


class Bands(NamedTuple):
    nodes: np.ndarray  # (levels, pixels across): the concept at each place, or -1
    pixels: np.ndarray  # likewise, 0xAARRGGBB
    texts: dict[int, str]  # for the concepts that are wide enough


def bands_of(tree: Tree, top: int, width: int, channels: np.ndarray) -> Bands:
    """`channels` is (rows by arrival, 3): a concept takes the mean of its rows' colours."""
    if top not in tree:
        return Bands(np.full((1, width), -1), np.zeros((1, width), np.uint32), {})
    arrivals = tree.arrivals_of(top)
    ends = tree.homes[arrivals[((np.arange(width) + 0.5) * len(arrivals) / width).astype(int)]]
    nodes = np.full((_LEVELS, width), -1)
    while (levels := tree.depth[ends] - tree.depth[top]).any():
        drawn = levels < _LEVELS
        nodes[levels[drawn], drawn] = ends[drawn]
        ends = np.where(levels > 0, tree.parent[ends], ends)
    nodes[0] = top
    nodes = nodes[: max(4, (nodes >= 0).any(axis=1).sum())]
    known = np.where(nodes >= 0, nodes, top)
    first, sizes = tree.first_row[known] - tree.first_row[top], tree.size[known]
    running = (np.append(0, channel[arrivals].cumsum()) for channel in channels.T)
    red, green, blue = (
        ((each[first + sizes] - each[first]) / sizes).astype(np.uint32) for each in running
    )
    wide = sizes * width / len(arrivals)
    is_gap = (nodes < 0) | ((np.diff(nodes, append=-1) != 0) & (wide > 2))
    pixels = np.where(is_gap, 0, 0xFF000000 | red << 16 | green << 8 | blue).astype(np.uint32)
    return Bands(
        nodes, pixels, dict.fromkeys(np.unique(known[wide >= _LABELLED_PIXELS]).tolist(), "")
    )


class Icicle(QWidget):
    node_clicked = Signal(int)
    folding_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        described(
            self,
            "Click a concept to inspect it. "
            "Double-click or Enter zooms into it, and the top band back out.",
        )
        self.setAccessibleName("Icicle")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.top: int | None = None  # None is the root
        self.selected = -1
        self.path: Sequence[int] = ()
        self.bands = Bands(np.full((1, 1), -1), np.zeros((1, 1), np.uint32), {})

    def sizeHint(self) -> QSize:
        return QSize(500, 400)

    def show_bands(self, bands: Bands, path: Sequence[int]) -> None:
        self.bands, self.path = bands, path
        self.update()

    def box_of(self, node: int) -> QRectF | None:
        found = np.flatnonzero(self.bands.nodes == node)  # far faster than `nonzero`
        levels, places = np.divmod(found, self.bands.nodes.shape[1])
        if node < 0 or not len(places):
            return None
        height, scale = (
            self.height() / len(self.bands.nodes),
            self.width() / self.bands.nodes.shape[1],
        )
        return QRectF(places[0] * scale, levels[0] * height, len(places) * scale, height - 1)

    def paintEvent(self, event: QPaintEvent) -> None:
        pixels, metrics = self.bands.pixels, self.fontMetrics()
        height = self.height() / len(pixels)
        image = QImage(
            pixels.data,
            pixels.shape[1],
            len(pixels),
            pixels.strides[0],
            QImage.Format.Format_ARGB32_Premultiplied,
        )
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme().canvas))
            for level in range(len(pixels)):
                painter.drawImage(
                    QRectF(0, round(level * height), self.width(), int(height) - 1),
                    image.copy(0, level, image.width(), 1),  # an SVG would ignore a source area
                )
            for node, text in self.bands.texts.items() if height > metrics.height() else ():
                if box := self.box_of(node):
                    painter.setPen(ink_on(QColor(int(pixels[self.bands.nodes == node][0]))))
                    fitted = shortened(text, metrics, int(box.width()) - 6)
                    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, fitted)
            for node in (*self.path, self.selected):
                if box := self.box_of(node):
                    painter.setPen(QPen(QColor(theme().text), 3 if node == self.selected else 1))
                    painter.drawRect(box.adjusted(1, 1, -2, -1))

    def _node_at(self, position: QPointF) -> int:
        levels, width = self.bands.nodes.shape
        level, place = (
            int(position.y() * levels / self.height()),
            int(position.x() * width / self.width()),
        )
        return (
            int(self.bands.nodes[level, place])
            if 0 <= level < levels and 0 <= place < width
            else -1
        )

    def _zoom_to(self, node: int) -> None:
        self.top = None if node in (-1, self.bands.nodes[0, 0]) else node
        self.folding_changed.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.node_clicked.emit(self._node_at(event.position()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._zoom_to(self._node_at(event.position()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        nodes = list(self.bands.texts)
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down) and nodes:
            at = nodes.index(self.selected) if self.selected in nodes else -1
            self.node_clicked.emit(
                nodes[(at + (1 if event.key() == Qt.Key.Key_Down else -1)) % len(nodes)]
            )
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._zoom_to(self.selected)
        else:
            event.ignore()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.folding_changed.emit()
