"""A run as an animated GIF."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QLabel, QVBoxLayout, QWidget

from softclust.algorithms.progress import Progress
from softclust.app.files import atomic_write
from softclust.app.gui.cobweb import telling as cobweb_telling
from softclust.app.gui.cobweb.frames import Moment, Projector
from softclust.app.gui.cobweb.stage import CobwebStage
from softclust.app.gui.fcm import telling as fcm_telling
from softclust.app.gui.fcm.stage import FcmStage, Scene
from softclust.app.gui.look import Look
from softclust.app.gui.offstage import OnGuiThread, made_on, right_here, unseen
from softclust.app.results.cobweb import CobwebResult
from softclust.app.results.fcm import FcmResult
from softclust.app.results.result import Result
from softclust.widgets.controls import label, split
from softclust.widgets.pictures import image_of, settle

Size = tuple[int, int]
Shot = tuple[QImage, int]  # with its time on screen, in milliseconds
_GLIDE_MS, _STEP_MS, _END_MS = 60, 700, 2500
_GLIDED_STEPS, _LATER_STEPS = 20, 24
_PLAIN = Look()


def write_gif(
    result: Result,
    path: Path,
    size: Size,
    progress: Progress,
    on_gui: OnGuiThread = right_here,
    look: Look = _PLAIN,
) -> None:
    if isinstance(result, FcmResult):
        shots = _fcm_shots(result, look, size, progress, on_gui)
    else:
        assert isinstance(result, CobwebResult)
        shots = _cobweb_shots(result, look, size, progress, on_gui)
    frames, durations = [], []
    for image, duration in shots:
        pixels = Image.frombuffer(
            "RGB", (image.width(), image.height()), bytes(image.constBits()), "raw", "BGRX", 0, 1
        )
        frames.append(pixels.quantize(method=Image.Quantize.FASTOCTREE))
        durations.append(duration)
    durations[-1] = _END_MS

    def later_frames() -> Iterator[Image.Image]:
        for index, frame in enumerate(frames[1:]):
            progress("Writing", index / len(frames))
            yield frame

    with atomic_write(path, result.table.path) as temporary:
        frames[0].save(
            temporary,
            "GIF",
            save_all=True,
            append_images=later_frames(),
            duration=durations,
            loop=0,
            optimize=False,
        )


def _steps(last: int) -> list[int]:
    """Each early step, where most happens, and then ever longer strides."""
    later = (
        np.geomspace(_GLIDED_STEPS, last, _LATER_STEPS).round().astype(int).tolist()
        if last > _GLIDED_STEPS
        else []
    )
    return sorted({*range(min(last, _GLIDED_STEPS) + 1), *later})


class _Captioned(QWidget):
    def __init__(self, picture: QWidget) -> None:
        super().__init__()
        self.caption: QLabel = label()
        self.caption.setFixedHeight(2 * self.fontMetrics().height() + 4)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(6, 6, 6, 6)
        layout.addWidget(picture, 1)
        layout.addWidget(self.caption)

    def shoot(self, sentence: str) -> QImage:
        self.caption.setText(sentence)
        return image_of(self, 1)


def _fcm_shots(
    result: FcmResult, look: Look, size: Size, progress: Progress, on_gui: OnGuiThread
) -> Iterator[Shot]:
    scene, stage = Scene.of(result, look.columns, progress), FcmStage.made(on_gui)
    stage.field, stage.by_label = look.field, look.by_label
    with unseen(partial(_Captioned, stage), size, on_gui) as film:
        on_gui(partial(stage.show_scene, scene))
        on_gui(partial(settle, film))
        steps = _steps(fcm_telling.last_step(result, look.halves))
        for index, step in enumerate(steps):
            progress("Recording", index / len(steps))
            glides = 0 < step <= _GLIDED_STEPS // 2
            for position in np.linspace(step - 1, step, 7)[1:] if glides else [step]:
                on_gui(partial(stage.show_moment, *fcm_telling.moments(position, look.halves)))
                image = on_gui(partial(film.shoot, fcm_telling.sentence(result, step, look.halves)))
                rests = step == 0 or (look.halves and glides and position == step)
                yield image, _STEP_MS if rests else _GLIDE_MS if glides else 2 * _GLIDE_MS


def _cobweb_shots(
    result: CobwebResult, look: Look, size: Size, progress: Progress, on_gui: OnGuiThread
) -> Iterator[Shot]:
    projector, stage = (
        Projector(result, result.row_hues(look.by_label)),
        made_on(on_gui, CobwebStage),
    )

    def arrange() -> _Captioned:
        stage.show_run(result)
        return _Captioned(split(Qt.Orientation.Vertical, (stage.trees, 3), (stage.decision, 1)))

    with unseen(arrange, size, on_gui) as film:
        steps = _steps(result.table.rows)[1:]
        for index, step in enumerate(steps):
            progress("Recording", index / len(steps))
            frame = projector.frame(
                Moment(step), on_gui(partial(stage.tree.view, look.as_icicle)), None, progress
            )
            on_gui(partial(stage.show_frame, frame))
            for share in (0.35, 0.7, 0.9, 1) if step <= _GLIDED_STEPS else (1,):
                on_gui(partial(stage.tree.cards.pose, share))
                image = on_gui(partial(film.shoot, cobweb_telling.sentence(result, frame)))
                yield (
                    image,
                    _GLIDE_MS
                    if share < 1
                    else _STEP_MS
                    if step <= _GLIDED_STEPS
                    else _STEP_MS // 2,
                )
