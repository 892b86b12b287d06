"""The base of every pyqtgraph plot: themed, and safe for users' text."""

from html import escape
from typing import Any

from PySide6.QtCore import QEvent, QRectF, QSize  # isort: skip  (pyqtgraph binds to the Qt loaded first)
import pyqtgraph as pg
from PySide6.QtGui import QPaintEvent, QShowEvent

from softclust.widgets.theme import theme

pg.setConfigOptions(imageAxisOrder="row-major", antialias=True)
_LONGEST_LABEL = 60


class Plot(pg.PlotWidget):
    """Subclasses extend `restyle`, which runs whenever the palette or the font changes."""

    _outdated = False

    def __init__(self, title: str = "", x: str = "", y: str = "", **options: Any) -> None:
        super().__init__(enableMenu=False, **options)
        self.setCacheMode(self.CacheModeFlag.CacheNone)  # an SVG would get the cache as a bitmap
        self.plotItem.hideButtons()
        self.plotItem.layout.setContentsMargins(4, 4, 12, 4)
        self.plotItem.vb.setMouseEnabled(False, False)
        self.set_labels(title, x, y)
        Plot.restyle(self)

    def set_labels(self, title: str, x: str, y: str) -> None:
        if (title, x, y) != vars(self).get("_labels"):  # writing them costs a second repaint
            self._labels = title, x, y
            self.setAccessibleName(title)
            self._write_labels()

    def show_area(self, area: QRectF) -> None:
        self.plotItem.vb.setRange(area, padding=0)
        self.plotItem.vb.updateMatrix()  # left until the paint, this would cause a second one

    def _write_labels(self) -> None:
        title, x, y = self._labels
        style = {"color": theme().text, "size": f"{self.font().pointSizeF():.0f}pt", "bold": True}
        self.plotItem.setTitle(escape(title) if title else None, **style)
        if title:
            height = self.fontMetrics().height() + 8
            self.plotItem.titleLabel.setMaximumHeight(height)
            self.plotItem.layout.setRowFixedHeight(0, height)
        for side, text in ("bottom", x), ("left", y):
            axis = self.plotItem.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.label.setFont(self.font())
            axis.setLabel(escape(text[:_LONGEST_LABEL]), color=theme().muted)

    def restyle(self) -> None:
        self.setBackground(theme().canvas)
        for side in "bottom", "left":
            axis = self.plotItem.getAxis(side)
            axis.setPen(theme().line)
            axis.setTextPen(theme().muted)
            axis.setTickFont(self.font())
            axis.setStyle(maxTickLevel=1, maxTextLevel=1)
        self._write_labels()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        restyled = QEvent.Type.PaletteChange, QEvent.Type.FontChange
        if event.type() in restyled and "_labels" in vars(self):
            self._outdated = True
            if self.isVisible():  # restyling every tab's plots at once would be a stall
                self._catch_up()

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()
        super().showEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        self._catch_up()  # a hidden plot can be exported
        super().paintEvent(event)

    def _catch_up(self) -> None:
        if self._outdated:
            self._outdated = False
            self.restyle()

    def sizeHint(self) -> QSize:
        return QSize(320, 220)
