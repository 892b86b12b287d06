"""A position in a run that moves with the clock. Views draw whatever it points at."""

import math
import time
from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, QTimer, Signal

_TICK_MS = 16
_STEPS_A_SECOND_BY_HAND = 3.0
_SECONDS_A_PART = 1.6


class Playback(QObject):
    moved = Signal()

    def __init__(self, parent: QObject, rate: Callable[[float], float], glides: bool) -> None:
        """`rate(position)` is steps a second. If it `glides`, a single step is animated too."""
        super().__init__(parent)
        self.position, self.last = 0.0, 0
        self.playing, self.speed = False, 1.0
        # Set where a step has parts: moves one part back or forward, and says whether it could.
        self.step_part: Callable[[int], bool] | None = None
        self._rate, self._glides = rate, glides
        self._target, self._clock = 0, 0.0
        self._timer = QTimer(self, interval=_TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def step(self) -> int:
        """The step that is shown, or is being moved into."""
        return math.ceil(self.position) if self._glides else int(self.position)

    def load(self, last: int, position: int, play: bool = False) -> None:
        self.last = last
        if play:
            self.position = position
            self.play()
        else:
            self.seek(position)

    def seek(self, step: int) -> None:
        self.playing = False
        self._timer.stop()
        self.position = self._target = min(max(step, 0), self.last)
        self.moved.emit()

    def move(self, direction: int) -> None:
        if self.step_part:
            self.pause()
            self.step_part(direction)
        elif self._glides:
            start = int(self.position) if self.playing else self._target
            self.playing = False
            self._head_for(min(max(start + direction, 0), self.last))
        else:
            self.seek(self.step + direction)

    def play(self) -> None:
        if self.position >= self.last:
            self.position = 0.0
        self.playing = True
        self._head_for(self.last)

    def pause(self) -> None:
        if self._timer.isActive():
            self.seek(self.step)

    def toggle(self) -> None:
        (self.pause if self.playing else self.play)()

    def _head_for(self, target: int) -> None:
        self._target, self._clock = target, time.monotonic()
        self._timer.start()
        self.moved.emit()

    def _tick(self) -> None:
        elapsed, gap = time.monotonic() - self._clock, self._target - self.position
        if self.step_part:
            if elapsed * self.speed > _SECONDS_A_PART:
                self._clock += elapsed
                if not self.step_part(1):
                    self.pause()
            return
        self._clock += elapsed
        by_hand = _STEPS_A_SECOND_BY_HAND * max(1, abs(gap) * 2)
        stride = min(elapsed, 0.1) * (
            self._rate(self.position) * self.speed if self.playing else by_hand
        )
        if stride >= abs(gap):
            self.seek(self._target)
        else:
            self.position += math.copysign(stride, gap)
            self.moved.emit()
