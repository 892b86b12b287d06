"""The sole owner of threads. Work goes in; results come back on the window's thread."""

import itertools
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from softclust.algorithms.errors import InputError
from softclust.algorithms.progress import Cancelled

Result = TypeVar("Result")
_REPORT_SECONDS = 0.05
_BETWEEN_RESTS = 0.005  # seconds
_WRITING = "write"


class Task:
    """Handed to the work. It is a `Progress`: calling it raises `Cancelled` once cancelled."""

    def __init__(self, runner: "Runner", lane: str) -> None:
        self.lane, self.stage, self.share = lane, "Working", 0.0
        self.cancelled = False
        self.started = self._reported = time.monotonic()
        self._next_rest = self.started + _REPORT_SECONDS  # a slider's fit is over by then
        self._runner = runner

    def __call__(self, stage: str, share: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.stage, self.share = stage, share
        if time.monotonic() > self._next_rest:
            # Short NumPy calls and writes let go of the GIL, and retake it before the window can.
            time.sleep(0.0001)
            self._next_rest = time.monotonic() + _BETWEEN_RESTS
        if time.monotonic() - self._reported > _REPORT_SECONDS:
            self._reported = time.monotonic()
            self.post(self._runner.changed.emit)

    def give_way(self) -> None:
        """Wait until no other lane has work."""
        while len(self._runner.tasks) > 1:
            self(self.stage, self.share)
            time.sleep(_REPORT_SECONDS)

    def post(self, function: Callable[..., object], *arguments: Any) -> None:
        """Call `function` on the window's thread, unless this task is cancelled by then."""
        self._runner._posted.emit(self, lambda: function(*arguments))

    def ask(self, function: Callable[[], Result]) -> Result:
        """Wait for `function()` from the window's thread, which alone may draw."""
        answer: Future[Result] = Future()

        def answer_it() -> None:
            try:
                # From a timer, so that the window sees to its own events before the next request.
                QTimer.singleShot(1, self._runner, partial(answer.set_result, function()))
            except Exception as error:
                answer.set_exception(error)

        self.post(answer_it)
        while not wait([answer], _REPORT_SECONDS).done:
            self(self.stage, self.share)
        return answer.result()


class Runner(QObject):
    """Each lane runs one task at a time. A new task cancels the old, whose result is dropped."""

    changed = Signal()  # a task started, advanced or ended
    failed = Signal(str)  # a plain sentence
    _posted = Signal(object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.tasks: dict[str, Task] = {}
        self._threads: dict[str, ThreadPoolExecutor] = {}
        self._undo: dict[str, Callable[[], object] | None] = {}
        self._idle: str | None = None  # the lane that finished last, until it gets more work
        self._closed = False
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def is_writing(self) -> bool:
        return any(lane.startswith(_WRITING) for lane in self.tasks)

    def free_writing_lane(self) -> str:
        """For an export, which must not cancel the one before."""
        lanes = (f"{_WRITING} {number}" for number in itertools.count())
        return next(lane for lane in lanes if lane not in self.tasks)

    def submit(
        self,
        lane: str,
        work: Callable[[Task], Result],
        done: Callable[[Result], object],
        abandoned: Callable[[], object] | None = None,
    ) -> None:
        """Run `work(task)` in the lane's thread, then `done(result)` here.

        `abandoned()` runs instead if the work fails or is cancelled, but not if it is replaced.
        """
        if self._closed:
            return
        if lane in self.tasks:
            self.tasks[lane].cancelled = True
        if lane == self._idle:
            self._idle = None
        if lane not in self._threads:
            self._threads[lane] = ThreadPoolExecutor(1, f"softclust-{lane}")
        self.tasks[lane], self._undo[lane] = Task(self, lane), abandoned
        self._threads[lane].submit(self._run, self.tasks[lane], work, done)
        self.changed.emit()

    def cancel(self, *lanes: str) -> None:
        for lane in lanes:
            if lane in self.tasks:
                self.tasks[lane].cancelled = True
                self._abandon(lane)

    def close(self) -> None:
        """Cancel everything and wait for the threads."""
        self._closed = True
        for task in self.tasks.values():
            task.cancelled = True
        self.tasks.clear()
        for thread in self._threads.values():
            thread.shutdown(cancel_futures=True)

    def _run(self, task: Task, work: Callable[[Task], Any], done: Callable[[Any], object]) -> None:
        try:
            task("Working", 0)
            task.post(self._finish, task.lane, done, work(task))
        except Cancelled:
            pass
        except InputError as error:
            task.post(self._abandon, task.lane, str(error))
        except MemoryError:
            task.post(self._abandon, task.lane, "Memory ran out. Use fewer rows or columns.")
        except Exception as error:
            traceback.print_exc()
            task.post(self._abandon, task.lane, f"Softclust hit a fault of its own: {error!r}.")

    def _deliver(self, task: Task, call: Callable[[], object]) -> None:
        if not task.cancelled:
            call()

    def _finish(self, lane: str, done: Callable[[Any], object], result: Any) -> None:
        self._release(lane)
        # Keep one idle thread only. Each holds an OpenMP team, and once those outnumber the cores
        # every kernel call must wake a sleeper.
        if self._idle is not None:
            self._threads.pop(self._idle).shutdown()
        self._idle = lane
        done(result)
        self.changed.emit()

    def _release(self, lane: str) -> Callable[[], object] | None:
        del self.tasks[lane]
        return self._undo.pop(lane)

    def _abandon(self, lane: str, message: str = "") -> None:
        if abandoned := self._release(lane):
            abandoned()
        if message:
            self.failed.emit(message)
        self.changed.emit()
