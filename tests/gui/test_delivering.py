import json
import shlex
from xml.etree import ElementTree

import polars as pl
import pytest
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from softclust.app.cli.main import main
from tests.samples import SAMPLES


@pytest.fixture(params=["fcm", "cobweb"])
def tab(request, user):
    """Penguins, with a changed role and settings that are not the defaults."""
    user.open(SAMPLES / "penguins.csv")
    window = user.window
    user.press("Ctrl+1")
    window.data.choose_column(2)
    user.choose(window.data.role, "ignored")
    if request.param == "fcm":
        user.press("Ctrl+2")
        user.type(window.fcm.controls.m.box, "1.45")
        scatter = window.fcm.stage.scatter
        user.drag(scatter, scatter.to_pixels(*scatter.content.trails[-1, 0]), QPoint(200, 100))
    else:
        user.press("Ctrl+3")
        user.type(window.cobweb.controls.k.box, "4")
        user.click(window.cobweb.controls.again)
    user.press("End")
    return window.tab


def rename(user, cluster, name):
    table = user.window.segments.list
    user.click(table, table.visualItemRect(table.item(cluster, 0)).center())
    user.press("F2", "Ctrl+A")
    QTest.keyClicks(QApplication.focusWidget(), name)
    user.press("Return")


def test_copy_as_command_repeats_the_export(user, tab, tmp_path):
    user.press("Ctrl+4")
    rename(user, 1, 'Big, "old"')
    user.menu("Export rows", tmp_path / "window.csv")
    user.press("Ctrl+Shift+C")
    words = shlex.split(QApplication.clipboard().text())
    with pytest.raises(SystemExit, match="0"):
        main([*words[1:], "-o", str(tmp_path / "command.csv")])
    assert (tmp_path / "command.csv").read_bytes() == (tmp_path / "window.csv").read_bytes()


def test_copy_as_python_repeats_the_result(user, tab):
    user.menu("Copy as Python")
    exec(QApplication.clipboard().text(), names := {})
    assert (names["clusters"] == tab.result.labels + 1).all()
    if tab is user.window.fcm:
        assert (names["centers"] == tab.result.centres).all()


def test_a_workspace_restores_everything(user, tab, tmp_path):
    user.press("Ctrl+4")
    rename(user, 1, "Big ones")
    tab.playback.seek(2)
    saved = tab.result
    user.menu("Save workspace", tmp_path / "work.softclust")
    user.open("iris")
    assert not user.questions
    user.drop(tmp_path / "work.softclust")
    user.wait()
    assert user.window.tab is tab
    assert (tab.result.summary(), tab.result.options()) == (saved.summary(), saved.options())
    assert (tab.result.names[1], tab.playback.step) == ("Big ones", 2)
    tab.refit()
    user.wait()
    assert tab.result.summary() == saved.summary()


def test_edited_names_are_not_discarded_unasked(user):
    user.open("iris")
    user.press("Ctrl+4")
    rename(user, 0, "Small")
    user.discards = False
    user.open("wine")
    assert not user.window.close()
    assert ["edited names" in question for question in user.questions] == [True, True]
    assert user.window.fcm.result.names[0] == "Small"


def test_a_new_file_is_assigned(user, tab, tmp_path):
    pl.read_csv(SAMPLES / "penguins.csv", infer_schema=False)[:40, ::-1].write_csv(
        new := tmp_path / "new.csv"
    )
    user.menu("Assign a new file", new, tmp_path / "out.csv")
    clusters = pl.read_csv(tmp_path / "out.csv")["cluster"]
    assert "Assigned 40 rows of new.csv" in user.problem
    assert clusters.to_list() == (tab.result.labels[:40] + 1).tolist()


def test_every_view_exports_as_png_and_svg(user, tab, tmp_path):
    for suffix, menu in user.window.menus.pictures.items():
        menu.aboutToShow.emit()
        assert len(menu.actions()) >= 4
        for action in menu.actions():
            user.files.append(path := tmp_path / f"view.{suffix}")
            action.trigger()
            user.wait()
            if suffix == "png":
                assert len(Image.open(path).getcolors(2**24)) > 20
            else:
                assert ElementTree.parse(path).findall(".//{*}text")
            path.unlink()


def test_the_report_film_and_steps(user, tab, tmp_path):
    user.menu("Dark")
    user.menu("Export report", tmp_path / "report.html")
    assert "data:image/png" in (tmp_path / "report.html").read_text(encoding="utf-8")
    user.menu("Run as GIF", tmp_path / "run.gif")
    assert Image.open(tmp_path / "run.gif").n_frames > 10
    user.menu("Steps as CSV", tmp_path / "steps.csv")
    assert pl.read_csv(tmp_path / "steps.csv")[-1, 0] == tab.playback.last


def test_the_tree_and_the_filled_table(user, tmp_path):
    user.open("voting")
    user.menu("Tree as JSON", tmp_path / "tree.json")
    concepts = json.loads((tmp_path / "tree.json").read_text())["concepts"]
    assert len(concepts) == user.window.cobweb.result.run.n_concepts
    user.menu("Table with gaps filled", tmp_path / "filled.csv")
    assert pl.read_csv(tmp_path / "filled.csv")["filled"].count() == 203


def test_an_export_never_replaces_the_input(user, tmp_path):
    (path := tmp_path / "iris.csv").write_bytes(before := (SAMPLES / "iris.csv").read_bytes())
    user.open(path)
    for name in "Export rows", "Steps as CSV":
        user.menu(name, path)
        assert "is the input file" in user.problem
    assert path.read_bytes() == before


def test_closing_waits_for_an_export(user, tmp_path):
    user.open("iris")
    user.files.append(tmp_path / "rows.csv")
    user.window.exporter.rows()
    assert not user.window.close()
    user.wait()
    assert pl.read_csv(tmp_path / "rows.csv").height == 150


def test_the_advice_can_be_taken(user):
    user.open("blobs")
    segments = user.window.segments
    user.press("Ctrl+4")
    user.type(segments.count.box, "7")
    user.turn_to(segments.pages, "How many?")
    assert segments.advice.use.text() == "Use 4"
    user.click(segments.advice.use)
    assert user.window.fcm.result.count == 4


def test_trust_compares_seeds_the_label_and_the_other_algorithm(user, tab):
    user.press("Ctrl+4")
    user.turn_to(user.window.segments.pages, "Can I trust them?")
    text = user.window.segments.trust.toPlainText()
    assert all(part in text for part in ("Stability", "Gentoo", "The other algorithm"))
    assert f"index {tab.result.ari:.2f}" in text


def test_a_result_from_other_columns_is_marked_and_never_exported(user, tab, tmp_path):
    window = user.window
    user.press("Ctrl+1")
    user.choose(window.data.role, "feature")
    user.menu("Export rows", tmp_path / "rows.csv")
    assert "columns have changed" in user.problem
    assert not list(tmp_path.glob("*.csv"))
    window.show_tab(tab)
    window.status.cancel_work()
    assert "before the columns changed" in window.notes.messages[0]
    user.turn_to(window.tabs, window.tabs.tabText(window.tabs.currentIndex()))
    assert tab.result.table is window.document.table
    assert "before the columns changed" not in " ".join(window.notes.messages)


def test_a_cancelled_first_fit_says_so_on_the_segments_tab(user):
    user.open("iris")
    user.press("Ctrl+4")
    segments = user.window.segments
    segments.algorithm.value = user.window.cobweb
    segments.activate()
    user.window.status.cancel_work()
    assert segments.table.toPlainText().startswith("Stopped")
    assert not user.inspector
    user.turn_to(segments.pages, "What are they?")
    assert segments.list.rowCount() == user.window.cobweb.result.count


def test_a_refit_puts_out_the_rows_of_an_old_cluster(user, tab):
    user.press("Ctrl+4")
    segments = user.window.segments
    user.click(segments.list, segments.list.visualItemRect(segments.list.item(1, 1)).center())
    assert (user.window.document.lit == (tab.result.labels == 1)).all()
    user.type(segments.count.box, "6")
    assert user.window.document.lit is None
    assert not segments.list.selectedItems()


def test_a_film_shows_the_run_as_the_tab_does(user, tab, tmp_path):
    boxes = [tab.field, tab.halves] if tab is user.window.fcm else [tab.as_icicle]
    films = set()
    for box in None, tab.by_label, *boxes:
        if box:
            user.click(box)
        user.menu("Run as GIF", tmp_path / "run.gif")
        with Image.open(tmp_path / "run.gif") as film:
            film.seek(film.n_frames - 1)
            films.add((film.n_frames, film.convert("RGB").tobytes()))
    assert len(films) == 2 + len(boxes)
