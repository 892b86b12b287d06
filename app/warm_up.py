"""Tiny runs that make Numba load or compile every kernel. As a script, it fills the cache."""

import gc
import importlib
import os
import sys
from collections.abc import Callable

import numpy as np


def _fcm(threads: int = 1) -> None:
    from softclust.algorithms.fcm.fit import fit
    from softclust.algorithms.fcm.rows import Rows
    from softclust.algorithms.fcm.settings import FcmSettings
    from softclust.widgets import raster

    rows = Rows(np.arange(600.0)[:, None], threads=threads)
    centres = fit(rows, FcmSettings(2, 2.0, starts=1, max_iter=1)).centres
    rows.blend(centres, 2.0, np.zeros((2, 3)))
    raster.warm_up()


def _cobweb() -> None:
    from softclust.algorithms.cobweb import warm_up

    warm_up.grow()


def _cobweb_answers() -> None:
    from softclust.algorithms.cobweb import warm_up
    from softclust.widgets import raster

    warm_up.answer()
    raster.warm_up()


def _fcm_by_memberships() -> None:
    from softclust.algorithms.fcm.rows import Rows

    for threads in 1, 2:
        values = np.arange(600.0)[:, None]
        Rows(values, threads=threads).sums(values[:2], 2.0, previous=values[:2])


GROUPS: dict[str, Callable[[], object]] = {
    "fcm": _fcm,
    "cobweb": _cobweb,
    "cobweb answers": _cobweb_answers,
    "fcm on threads": lambda: _fcm(threads=2),
    "fcm by memberships": _fcm_by_memberships,
    "advice": lambda: importlib.import_module("softclust.algorithms.fcm.validity"),
}

if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(10)  # the window goes first
    gc.disable()
    GROUPS[sys.argv[1]]()
    os._exit(0)  # taking the compiler's objects apart would add a tenth to the wait
