"""Starting the program's window."""

import contextlib
import gc
import signal
import sys
from collections.abc import Iterator
from pathlib import Path

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtGui import QIcon

from softclust import resources
from softclust.app.gui import compiling
from softclust.app.gui.application import application
from softclust.app.gui.window import MainWindow


class _Collector(GarbageCollector):
    def check(self) -> None:
        if compiling.is_loading():  # libraries bring many objects, which are about to be frozen
            return
        # Each Qt object lets go of the GIL as it is destroyed, and then waits its turn again.
        interval = sys.getswitchinterval()
        sys.setswitchinterval(1e-5)
        super().check()
        sys.setswitchinterval(interval)


@contextlib.contextmanager
def tuned_for_a_window() -> Iterator[None]:
    interval = sys.getswitchinterval()
    # A repaint takes the GIL many times, and would wait the usual 5 ms for a worker each time.
    sys.setswitchinterval(0.0003)
    # Collect from a timer only: Qt objects must not be destroyed by a worker, or in mid-call.
    collector = _Collector(interval=0.5)
    gc.freeze()
    try:
        yield
    finally:
        del collector  # first: a collection while Qt holds a lock for this would deadlock
        gc.enable()
        sys.setswitchinterval(interval)


def launch(file: str | None) -> int:
    running = application()
    running.setWindowIcon(QIcon(str(Path(resources.__file__).parent / "icons" / "softclust.svg")))
    window = MainWindow()
    window.show()
    signal.signal(signal.SIGINT, lambda *_: window.close())
    with tuned_for_a_window():
        running.processEvents()  # paint before the worker competes for the GIL
        if file:
            window.opener.open(file)
        window.runner.submit("compile", compiling.require_all, lambda _: None)
        status = running.exec()
    compiling.stop()
    return status
