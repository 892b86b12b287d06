"""The real window: on the display if there is one, and otherwise drawn offscreen."""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from benchmarks.figures import SIZES, Figure, seconds
from softclust.app.data.export import write_csv
from softclust.app.data.generators import blobs
from softclust.app.gui import compiling, dialogs
from softclust.app.gui.application import application
from softclust.app.gui.launch import tuned_for_a_window
from softclust.app.gui.window import MainWindow
from softclust.widgets.slider import Slider

Action = Callable[[], object]


class Bench:
    def __init__(self, folder: Path) -> None:
        self.window, self.folder = MainWindow(), folder
        dialogs.ask_to_save = lambda _window, _title, name, _kinds: folder / name
        self.window.runner.failed.connect(sys.exit)
        self.window.show()
        self.do(partial(self.window.runner.submit, "compile", compiling.require_all, bool))

    def do(self, action: Action, linger: float = 0, wait: bool = True) -> float:
        """Act, and run the window until its work is drawn. Returns the longest stall."""
        loop, ticks = QEventLoop(), [time.perf_counter()]

        def tick() -> None:
            ticks.append(time.perf_counter())
            if ticks[-1] - ticks[0] > linger and not (wait and self.window.runner.tasks):
                loop.quit()

        timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer, timeout=tick)
        action()
        timer.start()
        loop.exec()
        timer.stop()
        QApplication.processEvents()
        return np.diff([*ticks, time.perf_counter()]).max()

    def open(self, source: str) -> None:
        self.do(partial(self.window.opener.open, source))
        self.do(partial(self.window.playback.seek, 2**31), 0.4)

    def slowest(self, work: str, actions: list[Action], most: float | None) -> Figure:
        def until_drawn(action: Action) -> None:
            action()
            while self.window.runner.tasks:  # no polling timer, which would take a worker's core
                QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
            for _ in range(2):
                QApplication.processEvents()

        times = [1e3 * seconds(partial(until_drawn, action)) for action in actions]
        return Figure(work, max(times), "ms", at_most=most, detail=f"median {np.median(times):.0f}")

    def frames(self, work: str, draw: Callable[[float], object], most: float) -> Figure:
        def frame(share: float) -> None:
            draw(share)
            for _ in range(2):  # a plot's scene reports its change, and then the plot repaints
                QApplication.processEvents()

        times = [1e3 * seconds(partial(frame, share)) for share in np.linspace(0.01, 0.99, 100)]
        size = f"{self.window.width()}×{self.window.height()}"
        detail = f"95th percentile {np.percentile(times, 95):.1f}"
        return Figure(f"Frame, {work}, {size}", np.median(times), "ms", None, most, detail)

    def scrubbing(self, work: str) -> Figure:
        steps = np.random.default_rng(0).integers(self.window.playback.last, size=40).tolist()
        scrub = self.window.playback_bar.scrubber.setValue
        return self.slowest(f"Scrub, {work}", [partial(scrub, step) for step in steps], 100)

    def cancelling(self, action: Action, after: float) -> float:
        """The time until the worker is free again."""
        runner = self.window.runner
        self.do(action, after, wait=False)
        lanes = list(runner.tasks)

        def cancel() -> None:
            self.window.status.cancel_work()
            for lane in lanes:
                runner.submit(lane, bool, bool)

        return seconds(partial(self.do, cancel))


def _start(*arguments: str, **environment: str) -> tuple[float, float, float]:
    command, began = [sys.executable, "-m", "benchmarks.start", *arguments], time.time()
    output = subprocess.check_output(command, env=os.environ | environment)
    painted, shown, stall = map(float, output.split())
    return painted - began, shown - began, stall


def _starting() -> Iterator[Figure]:
    yield Figure("Start to a usable window", min(_start()[0] for _ in range(5)), "s", at_most=1)
    for sample in "iris", "blobs-100k", "mushrooms":
        with tempfile.TemporaryDirectory() as cache:
            painted, shown, stall = _start(f"sample:{sample}", NUMBA_CACHE_DIR=cache)
        detail = f"window at {painted:.1f} s; longest stall {stall * 1e3:.0f} ms"
        yield Figure(f"First result with nothing cached, {sample}", shown, "s", None, 10, detail)


def _drawing(bench: Bench) -> Iterator[Figure]:
    window = bench.window

    def glide(share: float) -> None:
        window.fcm.playback.playing = True
        window.fcm.playback.position = share * window.fcm.playback.last
        window.fcm.playback.moved.emit()

    for size in (1920, 1080), (1280, 720):
        window.resize(*size)
        for sample, work, most in ("100k", "100,000 points", 16), ("1m", "a million points", 33):
            bench.open(f"sample:blobs-{sample}")
            yield bench.frames(work, glide, most)
        bench.open("sample:mushrooms")
        concepts = window.cobweb.result.run.n_concepts
        bench.do(partial(window.playback.move, -1))
        yield bench.frames(
            f"a tree of {concepts:,} concepts", window.cobweb.stage.tree.cards.pose, 16
        )
    yield bench.scrubbing("COBWEB on mushrooms")
    bench.open("sample:blobs-1m")
    yield bench.scrubbing("FCM on a million rows")
    bench.do(partial(window.show_tab, window.data))
    bar = window.data.view.verticalScrollBar()
    yield bench.frames("scrolling a million rows", lambda at: bar.setValue(int(at * 1e6)), 33)


def _sliding(bench: Bench, source: str, what: str, most: float | None) -> Iterator[Figure]:
    window = bench.window
    fcm, cobweb = window.fcm.controls, window.cobweb.controls

    def moving(name: str, slider: Slider, values: range) -> Figure:
        moves = [partial(slider.handle.setValue, value) for value in values]
        return bench.slowest(f"Slider to redraw, {name}, {what}", moves, most)

    bench.open(source)
    yield moving("c at automatic m", fcm.clusters, range(2, 13))
    bench.do(partial(fcm.clusters.handle.setValue, 5))
    yield moving("m", fcm.m, range(100, 401, 15))
    bench.do(partial(fcm.m.handle.setValue, 170))
    yield moving("c at m = 1.7", fcm.clusters, range(2, 13))
    bench.do(partial(window.show_tab, window.cobweb))
    bench.do(partial(window.playback.seek, 2**31), 0.4)
    yield moving("cutoff", cobweb.cutoff, range(45, -1, -5))
    yield moving("acuity", cobweb.acuity, range(10, 100, 10))


def _operations(bench: Bench, file: Path, rows: int) -> dict[str, Action]:
    window, export = bench.window, bench.window.exporter
    fcm, cobweb, segments = window.fcm, window.cobweb, window.segments

    def delivering(name: str) -> dict[str, Action]:
        return {
            f"{name} profiles": partial(segments.pages.setCurrentIndex, 0),
            f"{name} segments": partial(window.show_tab, segments),
            f"{name} advice": partial(segments.pages.setCurrentIndex, 1),
            f"{name} trust": partial(segments.pages.setCurrentIndex, 2),
            f"{name} export": export.rows,
            f"{name} report": export.report,
            f"{name} GIF": export.film,
            f"{name} save": export.workspace,
        }

    return {
        "open and fit": partial(window.opener.open, str(file)),
        "play": fcm.playback.play,
        "refit": partial(fcm.controls.clusters.handle.setValue, 8),
        "select a row": partial(window.document.select, rows * 7 // 9),
        "light a cluster": partial(fcm.follow_link, "cluster", 1),
        "field": fcm.field.click,
        "axes": lambda: (fcm.x_axis.setCurrentIndex(2), fcm.x_axis.activated.emit(2)),
        "PNG": partial(export.picture, "all", fcm.stage, "png"),
        "SVG": partial(export.picture, "all", fcm.stage, "svg"),
        "theme": partial(window.set_scheme, "dark"),
        "present": window.menus.actions["Presentation"].trigger,
        "stop presenting": window.menus.actions["Presentation"].trigger,
        "table": partial(window.show_tab, window.data),
        "column": lambda: (window.document.select(), window.data.choose_column(3)),
        **delivering("FCM"),
        "grow a tree": partial(window.show_tab, cobweb),
        "scrub it": partial(cobweb.playback.seek, rows * 3 // 5),
        "select a concept": lambda: cobweb.follow_link("concept", cobweb.frame.path[1]),
        "its rows": partial(cobweb.below.setCurrentIndex, 1),
        "icicle": cobweb.as_icicle.click,
        "tree as JSON": partial(export.tree, "json"),
        **delivering("COBWEB"),
        "theme, with every view made": partial(window.set_scheme, "light"),
        "open the workspace": partial(window.opener.open, str(file.with_suffix(".softclust"))),
    }


def _operating(bench: Bench, rows: int) -> Iterator[Figure]:
    write_csv(blobs(rows, 10, 8), {}, file := bench.folder / f"blobs-{rows}.csv")
    operations, stalls, times = _operations(bench, file, rows), {}, {}
    for name, action in operations.items():
        start, stalls[name] = time.perf_counter(), 1e3 * bench.do(action, 0.2)
        times[name] = time.perf_counter() - start
    detail = _largest(stalls, "{:.0f}")
    work = f"Longest stall in {len(stalls)} operations on {rows:,} × 10"
    yield Figure(work, max(stalls.values()), "ms", at_most=50, detail=detail)
    yield Figure("The longest of them", max(times.values()), "s", detail=_largest(times, "{:.1f}"))
    if rows == max(SIZES):
        yield _cancelling(bench, operations, times)
    # The next size starts from the same view.
    bench.window.cobweb.below.setCurrentIndex(0)
    for box in bench.window.fcm.field, bench.window.cobweb.as_icicle:
        box.setChecked(False)
    bench.do(bool, 0.2)


def _cancelling(bench: Bench, operations: dict[str, Action], times: dict[str, float]) -> Figure:
    cobweb, segments, waits = bench.window.cobweb, bench.window.segments, {}
    operations["grow a tree"] = cobweb.controls.again.click
    operations["refit"] = partial(bench.window.fcm.controls.clusters.box.stepBy, 30)
    segments.algorithm.value = bench.window.fcm
    for name in "FCM export", "FCM report", "FCM save", "refit", "grow a tree", "open and fit":
        moments = np.array([0.05, 0.2, 0.4, 0.6, 0.8, 0.9]) * times[name]
        waits[name] = 1e3 * max(bench.cancelling(operations[name], after) for after in moments)
    return Figure(
        "Cancel frees the worker", max(waits.values()), "ms", None, 200, _largest(waits, "{:.0f}")
    )


def _largest(values: dict[str, float], spelling: str) -> str:
    names = sorted(values, key=values.__getitem__, reverse=True)[:6]
    return ", ".join(f"{name} {spelling.format(values[name])}" for name in names)


def run() -> Iterator[Figure]:
    if not os.environ.get("DISPLAY") and sys.platform == "linux":
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CONFIG_HOME"] = folder  # leave the user's own settings alone
        application()
        with tuned_for_a_window(), contextlib.closing((bench := Bench(Path(folder))).window):
            yield from _starting()
            yield from _drawing(bench)
            yield from _sliding(bench, "sample:blobs-10k", "10,000 points", 50)
            write_csv(blobs(10_000, 10, 8), {}, wide := bench.folder / "wide.csv")
            yield from _sliding(bench, str(wide), "10,000 × 10", None)
            bench.do(partial(bench.window.resize, 1920, 1080))
            for rows in reversed(SIZES):  # the largest first, while nothing is warm
                yield from _operating(bench, rows)
