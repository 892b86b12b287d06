import shutil
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLineEdit, QSpinBox, QWidget

from softclust.app.data.samples import load_sample
from softclust.app.gui import dialogs
from softclust.app.gui.runner import Runner
from softclust.app.gui.scaling.tab import ScalingTab
from softclust.app.scaling.process import shared_segments
from softclust.app.scaling.store import open_study, save_study
from tests.scaling.studies import SAVED, amdahl, is_gone, made_up, measuring_processes

PATIENCE = 120_000


class Driver:
    """The tab, used through mouse and key events."""

    def __init__(self, qtbot, monkeypatch):
        self.qtbot, self.monkeypatch = qtbot, monkeypatch
        self.runner, self.failures = Runner(), []
        self.runner.failed.connect(self.failures.append)
        self.discards = True
        monkeypatch.setattr(dialogs, "ask_to_discard", lambda *_: self.discards)
        self.tab = ScalingTab(self.runner)
        qtbot.addWidget(self.tab)
        self.tab.resize(1270, 620)
        with qtbot.waitActive(self.tab):
            self.tab.show()
            self.tab.activateWindow()

    def click(self, button, path=None):
        for name in "ask_to_open", "ask_to_save":
            self.monkeypatch.setattr(dialogs, name, lambda *_: path)
        self.qtbot.mouseClick(button, Qt.MouseButton.LeftButton)

    def type(self, **lists):
        for name, text in lists.items():
            field = self.tab.form.lists[name]
            self.qtbot.keyClick(field, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
            self.qtbot.keyClicks(field, text)

    def turn_to(self, name):
        pages = self.tab.results.pages
        index = [pages.tabText(i) for i in range(pages.count())].index(name)
        assert pages.isTabVisible(index)
        self.qtbot.mouseClick(pages, Qt.MouseButton.LeftButton, pos=pages.tabRect(index).center())

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def finish(self):
        self.until(lambda: not self.runner.tasks)

    def start_long_study(self):
        self.type(sizes="100..50000", threads="1")
        self.click(self.tab.run_button)
        self.until(lambda: self.tab.study)


@pytest.fixture
def user(qtbot, monkeypatch):
    driver = Driver(qtbot, monkeypatch)
    yield driver
    driver.runner.close()


def test_a_study_of_the_loaded_table_runs_from_the_keyboard_and_is_saved(user, qtbot, tmp_path):
    tab = user.tab
    tab.set_table(load_sample("iris"))
    qtbot.keyClick(tab.form.data, Qt.Key.Key_End)
    assert not tab.form.lists["features"].isVisible()
    user.type(sizes="500, 2k", threads="2", clusters="3")
    tab.form.repeats.setValue(1)
    assert (tab.form.preset.currentText(), tab.form.summary.text()[:7]) == ("Custom", "4 cells")
    qtbot.keyClick(tab.form.lists["sizes"], Qt.Key.Key_Return)
    user.finish()
    assert (tab.study.data, tab.study.cells[-1].series.features) == ("Iris", 4)
    assert len(tab.views()["Efficiency map (%)"].chart.tiles) == 4
    user.discards = False
    user.click(tab.run_button)
    assert not user.runner.tasks  # the study is in no file yet
    user.click(tab.save_button, tmp_path / "out.csv")
    user.finish()
    assert open_study(tmp_path / "out.csv") == tab.study
    assert tab.may_discard()
    assert not user.failures


def test_cancel_keeps_the_finished_cells(user):
    user.start_long_study()
    user.until(lambda: user.tab.status.text().endswith("left"))
    assert user.tab.run_button.text() == "Cancel"
    children = measuring_processes()
    user.click(user.tab.run_button)
    assert user.tab.status.text() == f"Stopped, with {len(user.tab.study.cells)} of 500 cells kept."
    assert user.tab.save_button.isEnabled()
    assert children
    user.until(lambda: all(map(is_gone, children)))


def test_a_killed_child_is_reported_and_its_cells_stay(user):
    user.start_long_study()
    measuring_processes()[0].kill()
    user.finish()
    (failure,) = user.failures
    assert "killed" in failure
    assert "cells kept" in user.tab.status.text()


def test_closing_leaves_no_rank_behind(user):
    user.click(user.tab.invitation.buttons["blue-gene"])
    assert user.tab.form.lists["sizes"].text() == "2^10..2^20"
    user.until(lambda: user.tab.study)
    children = measuring_processes()
    segments = {path for child in children for path in shared_segments(child.pid)}
    assert len(children) >= 3  # mpiexec and its ranks
    user.runner.close()
    user.until(lambda: all(map(is_gone, children)))
    assert not any(path.exists() for path in segments)


def test_a_bad_list_is_explained_in_place_and_starts_nothing(user):
    user.type(sizes="lots")
    assert "“lots” in the sizes" in user.tab.form.summary.text()
    user.click(user.tab.run_button)
    assert user.failures == [user.tab.form.summary.text()]
    assert not user.runner.tasks


def test_studies_open_overlay_and_become_a_report(user, qtbot, tmp_path):
    tab = user.tab
    user.click(tab.open_button, SAVED)
    user.finish()
    qtbot.keyClick(tab.results.series, Qt.Key.Key_Down)
    assert tab.views()["Speed-up"].chart.x.label == "Ranks"
    user.turn_to("Projection")
    assert list(tab.views()) == ["Projected efficiency", "Projected time", "Data dependencies"]
    user.turn_to("Table")
    assert tab.results.table.isVisible()
    assert tab.results.table.model().rowCount() == 6
    user.turn_to("Scaling")

    save_study(made_up(amdahl(0.01)), tmp_path / "<i>far.csv")
    user.click(tab.overlay_button, tmp_path / "<i>far.csv")
    user.finish()
    assert "overlay" in {line.style for line in tab.views()["Efficiency"].chart.lines}
    user.click(tab.report_button, tmp_path / "out.html")
    user.finish()
    assert "&lt;i&gt;far" in (tmp_path / "out.html").read_text(encoding="utf-8")
    user.click(tab.overlay_button)
    assert "overlay" not in {line.style for line in tab.views()["Efficiency"].chart.lines}
    assert not user.failures


def test_an_overlay_of_other_work_is_named_or_refused(user, tmp_path):
    tab, study = user.tab, open_study(SAVED)
    user.click(tab.open_button, SAVED)
    user.finish()
    save_study(replace(study, weak=not study.weak), tmp_path / "kind.csv")
    user.click(tab.overlay_button, tmp_path / "kind.csv")
    user.finish()
    assert "Overlay one of strong scaling" in user.failures.pop()
    cells = tuple(replace(cell, series=cell.series._replace(clusters=40)) for cell in study.cells)
    save_study(replace(study, cells=cells), tmp_path / "more.csv")
    user.click(tab.overlay_button, tmp_path / "more.csv")
    user.finish()
    assert tab.status.text().endswith("Its work differs: 40 clusters.")


def test_a_wrong_file_or_folder_loses_nothing(user, tmp_path):
    tab = user.tab
    user.click(tab.open_button, shutil.copy(SAVED, tmp_path / "study.csv"))
    user.finish()
    (tmp_path / "other.csv").write_text("a,b\n1,2\n")
    user.click(tab.open_button, tmp_path / "other.csv")
    user.finish()
    user.click(tab.report_button, tmp_path / "absent" / "out.html")
    user.finish()
    assert "not a scaling study" in user.failures[0]
    assert "does not exist" in user.failures[1]
    assert tab.study == open_study(SAVED)


def test_every_control_has_a_tooltip_and_is_on_the_tab_keys_path(user, qtbot):
    tab = user.tab
    user.click(tab.open_button, SAVED)
    user.finish()
    visited = set()
    for _ in range(40):
        qtbot.keyClick(tab.focusWidget() or tab, Qt.Key.Key_Tab)
        visited.add(tab.focusWidget())
    controls = [
        each
        for each in tab.findChildren(QWidget)
        if isinstance(each, QAbstractButton | QComboBox | QLineEdit | QSpinBox)
        and each.isVisible()
        and not isinstance(each.parent(), QSpinBox)
    ]
    assert len(controls) == 16
    assert {*controls, tab.results.pages} <= visited
    assert all(each.toolTip() for each in controls)


def test_a_large_font_gives_the_findings_a_page_and_still_fits(user):
    tab = user.tab
    user.click(tab.open_button, SAVED)
    user.finish()
    assert tab.results.sentences.isVisible()
    font = tab.font()
    font.setPointSizeF(1.5 * font.pointSizeF())
    tab.setFont(font)
    user.until(lambda: not tab.results.sentences.isVisible())
    user.turn_to("Findings")
    assert tab.results.sentences.isVisible()
    assert (tab.width(), tab.height()) == (1270, 620)
