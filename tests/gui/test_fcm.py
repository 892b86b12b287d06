from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QTimer

from softclust.app.results.fcm import FcmResult
from softclust.widgets.heatmap import Heatmap
from softclust.widgets.palette import cluster_channels
from softclust.widgets.pictures import lay_out_unseen


@pytest.fixture
def fcm(user):
    user.open("blobs")
    return user.window.fcm


def pixels_of(fcm, point):
    return fcm.stage.scatter.to_pixels(*point)


def step(user, key):
    user.press(key)
    user.until(lambda: not user.window.fcm.playback.findChild(QTimer).isActive())


def test_keys_and_buttons_drive_playback(user, fcm):
    last, bar = fcm.result.run.iterations, user.window.playback_bar
    assert fcm.playback.step == last
    assert "Converged" in user.sentence
    step(user, "Left")
    assert bar.scrubber.value() == last - 1
    user.press("Home", "Space")
    assert fcm.playback.playing
    user.click(bar.buttons["play"])
    assert not fcm.playback.playing
    user.click(bar.buttons["start"])
    user.press("]", "]", "]", "Space")
    assert fcm.playback.speed == 16
    user.until(lambda: not fcm.playback.playing)
    assert fcm.playback.step == last
    user.drag(bar.scrubber, bar.scrubber.rect().topRight() + QPoint(-6, 7), QPoint(0, 7))
    assert fcm.playback.step == 0


def test_frame_t_is_a_run_stopped_at_t(user, fcm):
    user.press("Home")
    step(user, "Right")
    step(user, "Right")
    result, content = fcm.result, fcm.stage.scatter.content
    start = result.prepared.recipe.to_file_units(result.run.history[0])
    settings = replace(result.settings, start=tuple(map(tuple, start)), m=2.0, max_iter=2, tol=0)
    stopped = FcmResult.fit(result.prepared, settings)
    assert content.trails[-1] == pytest.approx(stopped.centres)
    blended = stopped.memberships_of(np.arange(600)) @ cluster_channels(fcm.result.hues)
    assert np.abs((content.colours[:, None] >> [16, 8, 0] & 255) - blended).max() <= 0.501
    assert f"{stopped.run.objective:,.6g}" in user.sentence


def test_half_steps_alternate(user, fcm):
    content = fcm.stage.scatter.content
    user.click(fcm.halves)
    user.press("Home")
    centres, grey = content.trails[-1], content.colours
    step(user, "Right")
    colours = content.colours
    assert user.sentence.startswith("Memberships update")
    assert (content.trails[-1] == centres).all()
    assert (colours != grey).all()
    step(user, "Right")
    assert "centres move" in user.sentence
    assert (content.trails[-1] != centres).all()
    assert (content.colours == colours).all()


def test_sliders_refit_from_k_means_to_collapse(user):
    user.open("wine")
    fcm = user.window.fcm
    fcm.controls.m.setFocus()
    user.press("Home")
    assert (fcm.result.run.m, fcm.result.assignment.partition_coefficient) == (1, 1)
    user.press("End")
    assert fcm.result.run.m == 6
    assert "collapsed" in " ".join(user.window.notes.messages)
    handle = fcm.controls.clusters.handle
    user.click(handle, QPoint(handle.width() - 4, handle.height() // 2))
    assert fcm.result.count > 3


def test_a_moving_slider_draws_on_the_way_and_ends_where_it_stops(user, fcm):
    shown = []
    fcm.result_changed.connect(lambda: shown.append(fcm.result.run.m))
    fcm._patience.setInterval(60_000)  # however slow this machine is
    for ticks in range(150, 160):
        fcm.controls.m.handle.setValue(ticks)
    user.wait()
    assert shown == [1.5, 1.59]
    assert fcm.controls.m.value == 1.59


def test_clicks_place_the_starting_centres(user, fcm):
    spots = [(-2, -2), (2, -2), (2, 2), (-2, 2)]
    user.choose(fcm.tool, "Place centres")
    for spot in spots:
        user.click(fcm.stage.scatter, pixels_of(fcm, spot))
    assert fcm.stage.scene.trails[0] == pytest.approx(np.array(spots), abs=0.08)
    assert fcm.playback.playing


def test_a_dragged_centre_continues_from_there(user, fcm):
    user.press("Home")
    step(user, "Right")
    before = fcm.stage.scatter.content.trails[-1].copy()
    user.drag(fcm.stage.scatter, pixels_of(fcm, before[2]), pixels_of(fcm, (0, 0)))
    before[2] = 0
    assert fcm.stage.scene.trails[0] == pytest.approx(before, abs=0.08)


def test_a_clicked_point_shows_its_formula_and_is_linked(user):
    user.open("butterfly")
    window, fcm = user.window, user.window.fcm
    user.click(fcm.stage.scatter, pixels_of(fcm, (3, 2)))
    assert window.document.row == 7
    assert "Row 8" in user.inspector
    assert "= 0.500" in user.inspector
    user.press("Ctrl+1")
    assert window.data.view.currentIndex().row() == 7
    user.click(window.data.view, QPoint(20, window.data.view.rowViewportPosition(2) + 5))
    user.press("Ctrl+2")
    assert fcm.stage.scatter.content.selected == pytest.approx(fcm.stage.scene.points[:, 2])
    heatmap = fcm.stage.heatmap
    user.click(heatmap, heatmap.mapFromScene(heatmap.plotItem.vb.mapViewToScene(QPointF(11.5, 1))))
    assert window.document.row == fcm.stage.scene.stripe_rows[11]


def test_the_heatmaps_first_picture_already_follows_its_colour_bar(qtbot):
    qtbot.addWidget(heatmap := Heatmap())
    lay_out_unseen(heatmap, 400, 200)
    heatmap.arrange(1, 1, (0, 1))
    heatmap.show_memberships(np.array([[0.5, 0.5]]))
    red, green, blue, _ = heatmap.grab().toImage().pixelColor(200, 80).getRgb()
    assert (red, green, blue) == pytest.approx((33, 145, 140), abs=3)  # the middle of viridis


def test_the_heatmap_shows_clusters_as_blocks(fcm):
    assert (np.diff(fcm.result.labels[fcm.stage.scene.stripe_rows]) >= 0).all()


def test_the_field_has_contours_and_admits_to_being_a_slice(user, fcm):
    user.click(fcm.field)
    assert {cluster for cluster, *_ in fcm.stage.scatter.content.backdrop.contours} == {0, 1, 2, 3}
    assert "slice" not in user.inspector
    user.open("iris")
    assert "slice" in user.inspector


def test_any_two_columns_can_be_drawn(user):
    user.open("iris")
    fcm = user.window.fcm
    names = fcm.result.feature_names[2:]
    assert fcm.stage.scene.plane.axes[0].startswith("PC 1")
    user.choose(fcm.x_axis, names[0])
    user.choose(fcm.y_axis, names[1])
    columns = np.array([fcm.result.table.column(name).numbers for name in names])
    assert fcm.stage.scatter.content.points == pytest.approx(columns)


def test_painting_and_an_outlier(user):
    user.press("Ctrl+N")
    window, fcm = user.window, user.window.fcm
    for x, y in (2, 1.5), (4, 1.5), (3, 3):
        spots = [pixels_of(fcm, (x + 0.02 * index, y)) for index in range(12)]
        user.drag(fcm.stage.scatter, *spots)
    assert fcm.result.sizes.min() > 30
    rows = window.document.table.rows
    user.choose(fcm.tool, "Drop an outlier")
    user.click(fcm.stage.scatter, pixels_of(fcm, (6, 5)))
    assert window.document.table.rows == rows + 1
    assert fcm.result.outliers[-1]
    user.discards = False
    assert not window.close()
    assert "painted points" in user.questions[-1]


def test_an_untouched_group_keeps_its_colour_through_refits_and_paint(user):
    user.open("blobs-10k")
    fcm = user.window.fcm

    def colour_of(row):
        user.press("End")
        assert len(set(fcm.result.hues)) == fcm.result.count
        return fcm.result.row_hues()[row], fcm.stage.scatter.content.colours[row]

    user.type(fcm.controls.m.box, "1")
    rows = [int(np.flatnonzero(fcm.result.labels == each)[0]) for each in range(5)]
    before, numbers = [colour_of(row) for row in rows], fcm.result.labels[rows]
    user.type(fcm.controls.clusters.box, "4")
    assert (fcm.result.labels[rows] != numbers).any()
    assert sum(colour_of(row) == old for row, old in zip(rows, before, strict=True)) == 4
    hues = fcm.result.row_hues()
    user.choose(fcm.tool, "Drop an outlier")
    user.click(fcm.stage.scatter)
    assert (fcm.result.row_hues()[:-1] == hues).mean() > 0.7


def test_the_borders_of_k_means_are_straight(user, fcm):
    user.type(fcm.controls.m.box, "1")
    user.click(fcm.field)
    centres, backdrop = fcm.stage.scene.trails[-1], fcm.stage.scatter.content.backdrop
    stops = [
        path.elementAt(i) for *_, path in backdrop.contours for i in range(path.elementCount())
    ]
    gaps = (
        np.array([[each.x, each.y] for each in stops])[:, None] - centres
    ) / fcm.stage.scene.plane.scales
    nearest = np.sort(np.linalg.norm(gaps, axis=2), axis=1)
    assert np.median(nearest[:, 1] - nearest[:, 0]) < 1e-3
