"""Everything inside a scatter plot's axes, painted as one item."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QTransform

from softclust.widgets.palette import cluster_colour
from softclust.widgets.raster import round_dot, stamp_points
from softclust.widgets.svg import draw_pixels
from softclust.widgets.theme import faded, ink_on, theme

_MOST_CIRCLES = 400  # up to here points are real circles, which stay sharp in an SVG


class Field(NamedTuple):
    """Memberships over the plane."""

    area: QRectF
    pixels: np.ndarray  # (rows, columns) 0xAARRGGBB; the first row is the lowest
    contours: list[tuple[int, float, QPainterPath]]  # hue, membership, lines


@dataclass
class Scene:
    points: np.ndarray = field(default_factory=lambda: np.zeros((2, 0)))
    colours: np.ndarray = field(default_factory=lambda: np.zeros(0, np.uint32))  # 0xRRGGBB
    trails: np.ndarray = field(default_factory=lambda: np.zeros((1, 0, 2)))  # time × centre × 2
    hues: tuple[int, ...] = ()  # of the centres; any beyond these take their own number
    backdrop: Field | None = None
    selected: tuple[float, float] | None = None
    lit: np.ndarray | None = None  # for each point; the others fade


class ScatterLayer(pg.GraphicsObject):
    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self.content = scene

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()

    def viewTransformChanged(self) -> None:
        self.prepareGeometryChange()
        super().viewTransformChanged()

    def paint(self, painter: QPainter, *_: Any) -> None:
        scene, to_screen = self.content, painter.transform()
        painter.setRenderHints(
            QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
        )
        if scene.backdrop:
            _paint_field(painter, scene.backdrop)
        # From here on, in the view's own pixels, so that dots stay round.
        to_view = self.sceneTransform() * self.getViewWidget().viewportTransform()
        painter.setTransform(to_view.inverted()[0] * to_screen)
        unit = self.getViewWidget().fontMetrics().height() / 16
        self._paint_points(painter, to_view, unit)
        _paint_centres(painter, to_view, scene, unit, self.getViewWidget().font())
        if scene.selected:
            _paint_selection(painter, to_view, scene, unit)

    def _paint_points(self, painter: QPainter, to_view: QTransform, unit: float) -> None:
        points, colours = self.content.points, self.content.colours
        layers = [(points, colours)]
        if (lit := self.content.lit) is not None:
            dim = np.full(len(colours), QColor(theme().line).rgb(), np.uint32)
            layers = [(points, dim), (points.compress(lit, axis=1), colours[lit])]
        count = self.content.points.shape[1]
        area = to_view.mapRect(self.boundingRect())
        # Dots share about a fifth of the plot between them.
        diameter = min(
            (15 if count < 40 else 9) * unit,
            np.sqrt(area.width() * area.height() / 5 / max(count, 1)),
        )
        if count <= _MOST_CIRCLES:
            painter.setPen(QPen(QColor(theme().canvas), 0.8))
            for points, colours in layers:
                for (x, y), colour in zip(points.T.tolist(), colours.tolist(), strict=True):
                    painter.setBrush(QColor(colour))
                    painter.drawEllipse(to_view.map(QPointF(x, y)), diameter / 2, diameter / 2)
            return
        density = painter.device().devicePixelRatioF()
        pixels = area.toAlignedRect()
        image = np.zeros(
            (round(pixels.height() * density), round(pixels.width() * density)), np.uint32
        )
        to_pixels = density * np.array(
            [[to_view.m11(), to_view.dx() - pixels.x()], [to_view.m22(), to_view.dy() - pixels.y()]]
        )
        dot = round_dot(max(1, round(min(diameter, 7 * unit) * density)))
        for points, colours in layers:
            stamp_points(points, colours, to_pixels, dot, image)
        draw_pixels(
            painter, QRectF(pixels), _as_image(image, QImage.Format.Format_ARGB32_Premultiplied)
        )


def _as_image(pixels: np.ndarray, layout: QImage.Format) -> QImage:
    return QImage(pixels.data, pixels.shape[1], pixels.shape[0], pixels.strides[0], layout)


def _paint_field(painter: QPainter, backdrop: Field) -> None:
    draw_pixels(painter, backdrop.area, _as_image(backdrop.pixels, QImage.Format.Format_ARGB32))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for hue, level, lines in backdrop.contours:
        painter.setPen(pg.mkPen(faded(cluster_colour(hue), level), width=1))
        painter.drawPath(lines)


def _paint_centres(
    painter: QPainter, to_view: QTransform, scene: Scene, unit: float, font: Any
) -> None:
    ink, trails, hues = QColor(theme().text), scene.trails, dict(enumerate(scene.hues))
    on_screen = trails * [to_view.m11(), to_view.m22()] + [to_view.dx(), to_view.dy()]
    for path in on_screen.transpose(1, 0, 2):
        # Late moves are less than a pixel long; drawing hundreds of them would only cost time.
        moved = np.abs(np.diff(path.round(), axis=0, append=np.nan)).sum(axis=1) != 0
        stops = [QPointF(x, y) for x, y in path[moved].tolist()]
        painter.setPen(QPen(ink, 1))
        painter.drawPolyline(stops)
        painter.setBrush(QColor(theme().canvas))
        for stop in stops[:-1][:12]:
            painter.drawEllipse(stop, 2.2 * unit, 2.2 * unit)
    font.setBold(True)
    painter.setFont(font)
    radius = (11 if trails.shape[1] <= 30 else 5) * unit
    for cluster, (x, y) in enumerate(on_screen[-1].tolist()):
        disc = QRectF(x - radius, y - radius, 2 * radius, 2 * radius)
        painter.setPen(QPen(ink, 2))
        painter.setBrush(QColor(cluster_colour(hues.get(cluster, cluster))))
        painter.drawEllipse(disc)
        if trails.shape[1] <= 30:
            painter.setPen(ink_on(painter.brush().color()))
            painter.drawText(disc, Qt.AlignmentFlag.AlignCenter, str(cluster + 1))


def _paint_selection(painter: QPainter, to_view: QTransform, scene: Scene, unit: float) -> None:
    assert scene.selected is not None
    point = to_view.map(QPointF(*scene.selected))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(faded(theme().text, 0.6), 1, Qt.PenStyle.DashLine))
    for x, y in scene.trails[-1, :12].tolist():
        painter.drawLine(point, to_view.map(QPointF(x, y)))
    painter.setPen(QPen(QColor(theme().text), 2))
    painter.drawEllipse(point, 10 * unit, 10 * unit)
