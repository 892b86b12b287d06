"""The HTML report of a result."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from softclust.algorithms.progress import Progress
from softclust.app.gui.advice import AdvicePlots, advise
from softclust.app.gui.cobweb.frames import Moment, Projector
from softclust.app.gui.cobweb.stage import TreePane
from softclust.app.gui.fcm.stage import FcmStage, Scene
from softclust.app.gui.offstage import OnGuiThread, right_here, unseen
from softclust.app.pages import write_page
from softclust.app.results.cobweb import CobwebResult
from softclust.app.results.fcm import FcmResult
from softclust.app.results.profiles import profiles_of
from softclust.app.results.repeat import as_command
from softclust.app.results.result import Result
from softclust.app.results.sources import file_of
from softclust.app.results.trust import Trust
from softclust.app.versions import versions
from softclust.widgets.pictures import image_of, png_bytes, settle
from softclust.widgets.theme import paper_colours

Picture = tuple[str, bytes]  # caption, PNG
_WIDTH = 1000
_EXAMPLE_COLUMNS = 10


def write_report(
    result: Result,
    trust: Trust | None,
    source: str | None,
    path: Path,
    progress: Progress,
    on_gui: OnGuiThread = right_here,
) -> None:
    def on_paper(function: Callable[[], object]) -> object:
        progress("Drawing", 0.5)
        return on_gui(paper_colours()(function))

    def snap(caption: str, widget: QWidget) -> Picture:
        on_paper(partial(settle, widget))
        return caption, png_bytes(on_paper(partial(image_of, widget, 1.5)))  # type: ignore[arg-type]

    pictures = []
    if isinstance(result, FcmResult):
        scene = Scene.of(result, None, progress)
        stage = FcmStage.made(on_paper)
        with unseen(lambda: stage, (_WIDTH, 720), on_paper):
            on_paper(partial(stage.show_scene, scene))
            on_paper(partial(stage.show_moment, result.run.iterations, result.run.iterations))
            pictures.append(
                snap("Rows coloured by membership, with the path that each centre took.", stage)
            )
    elif isinstance(result, CobwebResult):
        projector = Projector(result, result.row_hues())
        for height, as_icicle, caption in (
            (520, False, "The concept tree, with small branches folded. Colours are the clusters."),
            (260, True, "The top of the same tree: each concept is as wide as its rows."),
        ):
            with unseen(TreePane, (_WIDTH, height), on_paper) as pane:
                view = on_gui(partial(pane.view, as_icicle))
                frame = projector.frame(Moment(result.table.rows), view, [], progress)
                on_paper(partial(pane.show_frame, frame, glide=False))
                pictures.append(snap(caption, pane))
    if isinstance(result, FcmResult) and result.sweep:
        advice = advise(result, progress)
        with unseen(AdvicePlots, (_WIDTH, 420), on_paper) as plots:
            on_paper(partial(plots.show_series, advice))
            pictures.append(snap(advice.verdict, plots))

    table, file = result.table, file_of(source)
    shown = [each for each in table.columns if each.role != "ignored"]
    write_page(
        "report.html",
        path,
        table.path,
        result=result,
        profiles=profiles_of(result, progress),
        trust=trust,
        pictures=pictures,
        warnings=[*table.warnings, *result.warnings],
        example_columns=shown[:_EXAMPLE_COLUMNS],
        reading=_spelled(asdict(table.reading)),
        settings=_spelled(result.options()),
        versions=versions(),
        # The file's name alone: a report is passed on, and its folder is nobody else's business.
        command=source and as_command(result, file.name if file else source),
    )


def _spelled(values: dict[str, object]) -> list[tuple[str, object]]:
    return [
        (name.replace("_", " "), "tab" if value == "\t" else value)
        for name, value in values.items()
        if value is not None
    ]
