"""Getting kernels ready. A child process compiles, because compiling here would hold the GIL."""

import contextlib
import gc
import subprocess
import sys
import threading
from typing import Any

from numba.core import event

from softclust.algorithms.progress import Progress
from softclust.app import warm_up
from softclust.app.gui.runner import Task

COBWEB = "cobweb", "cobweb answers"  # the slowest first
ALGORITHMS = *COBWEB, "fcm"
_STAGE = "Compiling, which happens once"
_ready: set[str] = set()
_children: dict[str, subprocess.Popen[bytes]] = {}
_lock = threading.Lock()


class _NotCached(Exception):
    pass


class _RefuseToCompile(event.Listener):
    def __init__(self) -> None:
        self._thread = threading.current_thread()

    def on_start(self, _: Any) -> None:
        if threading.current_thread() is self._thread:
            raise _NotCached

    def on_end(self, _: Any) -> None:
        pass


def require(progress: Progress, *names: str) -> None:
    """Return once these `warm_up.GROUPS` are loaded. They compile side by side. For workers."""
    children = {name: _start(name) for name in names if name not in _ready}
    for name, child in reversed(children.items()):
        if child:
            while child.poll() is None:
                progress(_STAGE, 0)
                with contextlib.suppress(subprocess.TimeoutExpired):
                    child.wait(0.05)
            warm_up.GROUPS[name]()  # from the cache; with no writable folder, this compiles
        _ready.add(name)
        gc.freeze()  # what has been loaded stays for good, and would slow every collection


def require_all(task: Task) -> None:
    """At start-up: what most first results need, then the rest. Other work goes first."""
    task.give_way()
    _start("cobweb")  # as slow as the next two together, so it goes on beside them
    for name in "fcm", "cobweb answers", "cobweb", "fcm on threads", "fcm by memberships":
        task.give_way()
        require(task, name)


def is_loading() -> bool:
    return _lock.locked()


def stop() -> None:
    """Numba writes each cache file atomically, so the next start goes on from here."""
    with _lock:
        for child in _children.values():
            child.kill()
            child.wait()
        _children.clear()


def _start(name: str) -> subprocess.Popen[bytes] | None:
    """Load the group from the cache, or return the child that is compiling it."""
    with _lock:
        if name not in _children:
            try:
                with event.install_listener("numba:compile", _RefuseToCompile()):
                    warm_up.GROUPS[name]()
            except _NotCached:
                command = [sys.executable, "-P", "-m", warm_up.__name__, name]
                _children[name] = subprocess.Popen(command, stdin=subprocess.DEVNULL)
        return _children.get(name)
