import os
import subprocess
import sys

import pytest

# The program, until its first result. It prints the stages that it showed, and every kernel that
# it compiled itself, which would have frozen the window.
WATCHED = """
import sys
from numba.core import dispatcher
from PySide6.QtCore import QTimer
from softclust.app.cli.main import run
from softclust.app.gui.window import MainWindow

add, show = dispatcher.Dispatcher.add_overload, MainWindow.show

def add_overload(kernel, compiled):
    if compiled.metadata and "softclust" in kernel.py_func.__module__:  # the cache keeps none
        print("compiled here:", kernel)
    add(kernel, compiled)

def watch(window):
    def look():
        print(window.status.stage.text())
        if any(tab.sentence for tab in window.algorithms):
            window.cobweb.below.setCurrentIndex(1)
            window.repaint()
            window.close()

    show(window)
    QTimer(window, interval=100, timeout=look).start()

dispatcher.Dispatcher.add_overload, MainWindow.show = add_overload, watch
run()
"""


@pytest.mark.parametrize("sample", ["blobs-100k", "mushrooms"])
def test_a_first_launch_says_that_it_compiles_and_does_so_elsewhere(sample, tmp_path):
    folders = {"NUMBA_CACHE_DIR": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path)}
    said = subprocess.check_output(
        [sys.executable, "-c", WATCHED, f"sample:{sample}"],
        env=os.environ | folders | {"QT_QPA_PLATFORM": "offscreen"},
        text=True,
        timeout=200,
    )
    assert "Compiling, which happens once" in said
    assert "compiled here" not in said
