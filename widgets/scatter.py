"""Rows as points on a plane, with centres that can be dragged."""

from typing import Literal

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from softclust.widgets.controls import described
from softclust.widgets.plot import Plot
from softclust.widgets.scatter_layer import ScatterLayer, Scene

Tool = Literal["select", "place", "paint", "outlier"]
_REACH = 14  # pixels within which a click finds a point or a centre


def area_around(*groups: np.ndarray) -> QRectF:
    """With a margin. Each group is (2, count)."""
    low = np.min([points.min(axis=1) for points in groups], axis=0)
    high = np.max([points.max(axis=1) for points in groups], axis=0)
    room = np.where(high > low, 0.07 * (high - low), 1)
    return QRectF(*(low - room), *(high - low + 2 * room))


class Scatter(Plot):
    point_clicked = Signal(int)  # -1 for empty space
    centre_grabbed = Signal()
    centre_dropped = Signal(int, float, float)
    plane_touched = Signal(float, float)  # by any tool but "select"
    stroke_ended = Signal()

    def __init__(self) -> None:
        super().__init__()
        described(
            self, "Click a point to inspect it. Drag to pan, scroll to zoom, double-click to reset."
        )
        self.setAccessibleName("Scatter plot")
        self.content = Scene()
        self._layer = ScatterLayer(self.content)
        self._tool: Tool = "select"
        self._home = QRectF(0, 0, 1, 1)
        self._pressed = QPointF()
        self._dragged: int | None = None
        self._touching = False
        self.addItem(self._layer, ignoreBounds=True)
        self.plotItem.vb.setMouseEnabled(True, True)
        self.plotItem.vb.disableAutoRange()

    def set_points(
        self, points: np.ndarray, axes: tuple[str, str], area: QRectF | None, aspect: float | None
    ) -> None:
        """`points` is (2, count). With no `area` the view stays where it is."""
        self.content.points, self.content.colours = points, np.zeros(points.shape[1], np.uint32)
        self.content.lit = self.content.selected = None
        self._dragged = None
        self.set_labels("", *axes)
        self.setAccessibleName("Scatter plot")
        if area is not None:
            self._home = area
            self.plotItem.vb.setAspectLocked(aspect is not None, aspect)
            self.reset_view()

    def set_tool(self, tool: Tool) -> None:
        self._tool = tool
        shape = Qt.CursorShape.ArrowCursor if tool == "select" else Qt.CursorShape.CrossCursor
        self.viewport().setCursor(shape)

    def reset_view(self) -> None:
        self.show_area(self._home)

    def redraw(self) -> None:
        self._layer.update()

    def visible_area(self) -> QRectF:
        return self.plotItem.vb.viewRect()

    def to_pixels(self, x: float, y: float) -> QPointF:
        return self.viewportTransform().map(self.plotItem.vb.mapViewToScene(QPointF(x, y)))

    def _to_plane(self, position: QPointF) -> tuple[float, float]:
        point = self.plotItem.vb.mapSceneToView(self.mapToScene(position.toPoint()))
        return point.x(), point.y()

    def _nearest(self, points: np.ndarray, position: QPointF) -> int:
        """The index of the point under the pointer, or -1."""
        (x, y), (across, down) = self._to_plane(position), self.plotItem.vb.viewPixelSize()
        near = np.flatnonzero(np.abs(points[0] - x) < _REACH * across)
        gaps = np.hypot((points[0, near] - x) / across, (points[1, near] - y) / down)
        return int(near[gaps.argmin()]) if len(near) and gaps.min() < _REACH else -1

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position()
        if event.button() != Qt.MouseButton.LeftButton:
            super().mousePressEvent(event)
        elif self._tool != "select":
            self._touching = self.plotItem.vb.sceneBoundingRect().contains(self._pressed)
            if self._touching:
                self.plane_touched.emit(*self._to_plane(self._pressed))
        elif (centre := self._nearest(self.content.trails[-1].T, self._pressed)) >= 0:
            self.centre_grabbed.emit()
            self._dragged = centre
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragged is not None and self._dragged < self.content.trails.shape[1]:
            self.content.trails = self.content.trails[-1:].copy()
            self.content.trails[0, self._dragged] = self._to_plane(event.position())
            self.redraw()
        elif self._touching and self._tool == "paint":
            self.plane_touched.emit(*self._to_plane(event.position()))
        else:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        still = (event.position() - self._pressed).manhattanLength() < 4
        dragged, self._dragged = self._dragged, None
        if self._touching:
            self._touching = False
            self.stroke_ended.emit()
        elif dragged is not None and not still:
            self.centre_dropped.emit(dragged, *self._to_plane(event.position()))
        else:
            super().mouseReleaseEvent(event)
            if still and event.button() == Qt.MouseButton.LeftButton:
                self.point_clicked.emit(self._nearest(self.content.points, event.position()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._tool == "select":
            self.reset_view()
        else:
            self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text() in ("+", "=", "-"):
            factor = 1.25 if event.text() == "-" else 0.8
            self.plotItem.vb.scaleBy((factor, factor))
        elif event.text() == "0":
            self.reset_view()
        else:
            event.ignore()
