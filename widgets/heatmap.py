"""Memberships as a picture: a column for each row of data, a band for each cluster."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent

from softclust.widgets.controls import described
from softclust.widgets.palette import cluster_colour
from softclust.widgets.plot import Plot
from softclust.widgets.theme import theme


class Heatmap(Plot):
    column_clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__("Memberships", "Rows", "Cluster")
        described(self, "Each row's membership in each cluster. Click to inspect a row.")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._image = pg.ImageItem()
        self._key = pg.BarGraphItem(x0=[0], y0=[0], width=0, height=0)
        self._marker = pg.InfiniteLine(pen=pg.mkPen("#FF4F4F", width=2))
        self._columns = 1
        for item in self._image, self._key, self._marker:
            self.addItem(item)
        self._bar = pg.ColorBarItem((0, 1), 12, "viridis", interactive=False, colorMapMenu=False)
        self._bar.setImageItem(self._image, insert_in=self.plotItem)
        self._bar.axis.setTicks([[(0, "0"), (0.5, "0.5"), (1, "1")]])
        self.plotItem.getAxis("bottom").setTicks([[]])
        self.plotItem.getAxis("bottom").setStyle(showValues=False)
        self.plotItem.invertY()
        self.mark(None)
        self.restyle()

    def restyle(self) -> None:
        super().restyle()
        self._bar.axis.setTextPen(theme().muted)
        self._bar.axis.setPen(theme().line)
        self._bar.axis.setTickFont(self.font())
        self._bar.axis.setWidth(self.fontMetrics().horizontalAdvance("0.5") + 10)

    def arrange(self, columns: int, rows: int, hues: Sequence[int]) -> None:
        clusters = len(hues)
        shown = f"{rows:,} rows" if columns == rows else f"{columns:,} of {rows:,} rows"
        self.set_labels("Memberships", f"{shown}, by final cluster", "Cluster")
        self._columns, edge = columns, columns * 0.025
        every = -(-clusters // 6)
        ticks = [(i + 0.5, str(i + 1)) for i in range(0, clusters, every)]
        self.plotItem.getAxis("left").setTicks([ticks])
        colours = list(map(cluster_colour, hues))
        self._key.setOpts(
            x0=[-edge] * clusters,
            y0=range(clusters),
            width=0.8 * edge,
            height=1,
            brushes=colours,
            pen=pg.mkPen(None),
        )
        self.show_area(QRectF(-edge, 0, columns + edge, clusters))

    def show_memberships(self, memberships: np.ndarray) -> None:
        """`memberships` is (columns, clusters)."""
        self._image.setImage(np.ascontiguousarray(memberships.T), levels=(0, 1))

    def mark(self, column: int | None) -> None:
        self._marker.setVisible(column is not None)
        self._marker.setValue((column or 0) + 0.5)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        x = self.plotItem.vb.mapSceneToView(self.mapToScene(event.position().toPoint())).x()
        if 0 <= x < self._columns:
            self.column_clicked.emit(int(x))
