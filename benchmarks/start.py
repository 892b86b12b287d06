"""`python -m benchmarks.start [FILE]`: the program itself, until it has something to show.

Prints the clock when the window is first painted, the clock when FILE's result is, and the
longest stall between the two.
"""

import sys
import time
from typing import Any

from softclust.app.cli import main

ticks: list[float] = []
usual_main = main.main


def _watch(window: Any, _: object) -> None:
    from PySide6.QtCore import QTimer

    def tick() -> None:
        ticks.append(time.time())
        if len(sys.argv) == 1 or any(tab.sentence for tab in window.algorithms):
            timer.stop()
            window.repaint()
            print(ticks[0], time.time(), max(map(float.__sub__, ticks[1:], ticks), default=0))
            window.close()

    if not ticks:
        ticks.append(time.time())
        timer = QTimer(window, interval=1, timeout=tick)
        timer.start()


def _watched_main() -> None:
    """The window is imported here, as in the program: only after `run` has set the process up."""
    from softclust.app.gui.window import MainWindow

    MainWindow.paintEvent = _watch
    usual_main()


main.main = _watched_main
main.run()
