"""Turns memberships on a grid into the picture and contours behind a scatter plot."""

from collections.abc import Sequence

import contourpy
import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF

from softclust.widgets.palette import cluster_channels
from softclust.widgets.scatter_layer import Field

COLUMNS, ROWS = 96, 64
LEVELS = (0.5, 0.7, 0.9)


def grid_over(area: QRectF) -> np.ndarray:
    """(ROWS, COLUMNS, 2) centres of the cells."""
    x = area.left() + (np.arange(COLUMNS) + 0.5) * area.width() / COLUMNS
    y = area.top() + (np.arange(ROWS) + 0.5) * area.height() / ROWS
    return np.stack(np.meshgrid(x, y), axis=2)


def field_of(area: QRectF, memberships: np.ndarray, hues: Sequence[int], crisp: bool) -> Field:
    """`memberships` is (ROWS × COLUMNS, clusters). The colour is strongest where one dominates.

    A `crisp` field takes soft memberships, and shows only who wins: a contour of zeros and ones
    would follow the grid's steps.
    """
    clusters, grid = memberships.shape[1], grid_over(area)
    by_cluster = surfaces = np.ascontiguousarray(memberships.T)
    if crisp and clusters > 1:
        second, first = np.partition(by_cluster, -2, axis=0)[-2:]
        wins = np.arange(clusters)[:, None] == by_cluster.argmax(axis=0)
        surfaces = LEVELS[0] + by_cluster - np.where(wins, second, first)
        by_cluster = wins.astype(float)
    red, green, blue = np.einsum("ik,ic->ck", by_cluster, cluster_channels(hues)).astype(np.uint32)
    lead = (by_cluster.max(axis=0) - 1 / clusters) / (1 - 1 / clusters or 1)
    pixels = (8 + 70 * lead).astype(np.uint32) << 24 | red << 16 | green << 8 | blue
    contours = []
    for cluster in np.flatnonzero(by_cluster.max(axis=1) > LEVELS[0])[:24]:
        surface = surfaces[cluster].reshape(ROWS, COLUMNS)
        tracer = contourpy.contour_generator(
            grid[..., 0], grid[..., 1], surface, line_type="ChunkCombinedNan"
        )
        for level in LEVELS[:1] if crisp else LEVELS:
            lines = tracer.lines(level)[0][0]
            if lines is not None:
                path = pg.arrayToQPath(*np.transpose(lines), connect="finite")
                contours.append((hues[cluster], level, path))
    return Field(area, pixels.reshape(ROWS, COLUMNS), contours)
