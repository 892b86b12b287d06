"""One quantity against another, with a marker on the current or best point."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt

from softclust.widgets.controls import described
from softclust.widgets.plot import Plot
from softclust.widgets.theme import faded, theme

_MOST_DOTS = 40


class _Axis(pg.AxisItem):
    """Short tick labels, and optionally whole numbers only."""

    whole = False

    def tickSpacing(self, low: float, high: float, size: float) -> list[tuple[float, float]]:
        spacings = super().tickSpacing(low, high, size)
        if not self.whole:
            return spacings
        coarse, *finer = (max(1.0, float(np.floor(spacing))) for spacing, _ in spacings)
        label = self.getViewWidget().fontMetrics().horizontalAdvance(f" {high:.0f} ")
        roomy = [spacing for spacing in finer if spacing * size >= label * (high - low)]
        return [(spacing, 0) for spacing in (coarse, *roomy)]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        for unit, suffix in (1e9, "G"), (1e6, "M"), (1e3, "k"):
            if unit / 10 <= spacing < unit * 1000 and max(map(abs, values), default=0) >= unit:
                return [f"{value / unit:g}{suffix}" if value else "0" for value in values]
        return super().tickStrings(values, scale, spacing)


class Curve(Plot):
    def __init__(self, title: str, x: str, tip: str) -> None:
        axes = {side: _Axis(side) for side in ("bottom", "left")}
        axes["bottom"].whole = True
        super().__init__(title, x, axisItems=axes)
        described(self, tip)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._x = self._y = np.zeros(0)
        self._whole, self._so_far = pg.PlotCurveItem(), pg.PlotCurveItem()
        # Cached dots are bitmaps, which blur in an SVG.
        self._dots, self._marker = (pg.ScatterPlotItem(size=n, useCache=False) for n in (5, 11))
        for item in self._whole, self._so_far, self._dots, self._marker:
            self.addItem(item)
        self.plotItem.vb.disableAutoRange()
        self.restyle()

    def restyle(self) -> None:
        super().restyle()
        self._whole.setPen(faded(theme().muted, 0.45))
        self._so_far.setPen(theme().accent, width=2)
        for dots in self._dots, self._marker:
            dots.setBrush(theme().accent)
        self._dots.setPen(None)
        self._marker.setPen(theme().text)

    def set_values(self, x: np.ndarray, y: np.ndarray) -> None:
        finite = np.isfinite(y)
        self._x, self._y = np.asarray(x, float)[finite], np.asarray(y, float)[finite]
        self._whole.setData(self._x, self._y)
        if finite.any():
            low, high = self._y.min(), self._y.max()
            room = (high - low) * 0.16 or abs(high) * 0.1 or 1
            span = max(self._x[-1] - self._x[0], 1)
            self.show_area(
                QRectF(self._x[0] - 0.06 * span, low - room, 1.12 * span, high - low + 2 * room)
            )
        self.mark(None)

    def mark(self, x: float | None, hide_later: bool = False) -> None:
        """Put the marker at `x`. With `hide_later`, the rest of the curve is only hinted at."""
        if x is None or not len(self._x):
            at_x = at_y = np.zeros(0)
        else:
            at_x, at_y = np.array([x]), np.interp([x], self._x, self._y)
        xs, ys = self._x, self._y
        if hide_later and x is not None:
            xs, ys = np.append(xs[xs < x], at_x), np.append(ys[xs < x], at_y)
        self._so_far.setData(xs, ys)
        dots = slice(len(xs) if len(self._x) <= _MOST_DOTS and not hide_later else 0)
        self._dots.setData(xs[dots], ys[dots])
        self._marker.setData(at_x, at_y)
