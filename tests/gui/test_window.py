import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QSlider,
    QTableView,
)

from softclust.app.gui.window import MainWindow
from softclust.widgets.pictures import image_of
from softclust.widgets.theme import DARK, theme
from tests.samples import SAMPLES

CONTROLS = QAbstractButton, QAbstractSpinBox, QComboBox, QSlider, QTableView


@pytest.mark.parametrize("tab", range(1, 6))
def test_every_control_has_a_tooltip_and_is_reached_by_tab(user, tab):
    user.open(SAMPLES / "penguins.csv")
    user.press(f"Ctrl+{tab}", "End")
    for heading in user.window.findChildren(QAbstractButton):
        if heading.text() == "More settings":
            heading.setChecked(True)
    controls = {
        each
        for kind in CONTROLS
        for each in user.window.findChildren(kind)
        if each.isVisible() and each.isEnabled() and not each.objectName().startswith("qt_")
    }
    reached = set()
    for _ in range(2 * len(controls) + 20):
        user.press("Tab", wait=False)
        reached.add(QApplication.focusWidget())
    assert len(controls) > 5
    assert not [each for each in controls if not each.toolTip()]
    assert not [each.toolTip() for each in controls - reached]


@pytest.mark.parametrize("tab", range(1, 6))
def test_every_tab_fits_a_projector(user, tab):
    user.open("penguins")
    user.press(f"Ctrl+{tab}")
    needed = user.window.minimumSizeHint()
    assert needed.width() <= 1280
    assert needed.height() <= 680


def test_presentation_is_large_and_driven_by_a_clicker(user):
    user.open("animals")
    usual = user.window.playback_bar.sentence.font().pointSizeF()
    user.press("F5", "Home", "PgDown", "PgDown", "PgDown", "PgUp")
    assert user.window.windowState() & Qt.WindowState.WindowFullScreen
    assert user.window.playback_bar.sentence.font().pointSizeF() >= 1.25 * usual
    assert user.window.cobweb.frame.tree.n_rows == 2
    user.press("Esc")
    assert not user.window.isFullScreen()
    assert user.window.playback_bar.sentence.font().pointSizeF() == usual


def test_hidden_plots_follow_the_theme(user):
    user.open("iris")
    user.press("Ctrl+3")
    user.turn_to(user.window.cobweb.below, "Rows")
    user.menu("Dark")
    assert image_of(user.window.views()["Concepts"]).pixelColor(2, 2) == DARK.canvas
    user.press("Ctrl+2")
    assert user.window.fcm.stage.heatmap.backgroundBrush().color() == DARK.canvas


def test_the_theme_and_layout_are_remembered(user, qtbot):
    user.open("iris")
    user.menu("Dark")
    assert user.window.fcm.stage.scatter.grab().toImage().pixelColor(1, 1) == DARK.canvas
    user.window.resize(780, 600)
    size = user.window.size()
    user.window.close()
    qtbot.addWidget(again := MainWindow())
    assert theme() == DARK
    assert again.height() == size.height()
