"""The clusters' colours: one colour-blind-safe list for every view, theme and report."""

import colorsys
from collections.abc import Iterable

import numpy as np

# Six of Okabe and Ito's colours, then some of Paul Tol's that read on both light and dark.
_COLOURS = (
    "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00",
    "#999933", "#AA4499", "#7766CC", "#44AA99", "#CCBB44", "#997766",
)  # fmt: skip
NO_CLUSTER = "#8A8F98"
_GOLDEN_TURN = 0.618034


def cluster_colour(index: int) -> str:
    """'#RRGGBB' for a cluster, or grey for a negative index."""
    if index < len(_COLOURS):
        return _COLOURS[index] if index >= 0 else NO_CLUSTER
    channels = colorsys.hls_to_rgb(index * _GOLDEN_TURN % 1, 0.42 + 0.1 * (index % 3), 0.55)
    return "#" + bytes(round(255 * channel) for channel in channels).hex()


def cluster_channels(hues: Iterable[int]) -> np.ndarray:
    """(hues, 3) red, green and blue from 0 to 255."""
    return np.array([list(bytes.fromhex(cluster_colour(i)[1:])) for i in hues], np.float64)


def label_colours(labels: np.ndarray, count: int) -> np.ndarray:
    """0xRRGGBB for each label; −1 is grey."""
    colours = [int(cluster_colour(i)[1:], 16) for i in (*range(count), -1)]
    return np.array(colours, np.uint32)[labels]
