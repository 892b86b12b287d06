"""Each lesson shows what its pages claim."""

import numpy as np
import pytest

from softclust.algorithms.cobweb.operators import Operator
from softclust.app.gui.cobweb.telling import featured_level
from softclust.app.lessons import lessons


def pages(user, key):
    """Turn the pages with a clicker, yielding the text of each."""
    window, lesson = user.window, lessons()[key]
    user.menu(next(name for name in window.menus.actions if name.endswith(lesson.title)))
    for page in lesson.pages:
        assert window.lesson_bar.text.text() == page.say
        assert not user.problem
        yield page.say
        user.press("PgDown")


def memberships(user):
    return user.window.fcm.result.memberships_of(np.array([user.window.document.row]))[0]


def test_the_butterfly(user):
    page, fcm = pages(user, "butterfly"), user.window.fcm
    next(page)
    assert fcm.halves.isChecked()
    assert (fcm.stage.scene.trails[0, :, 0] < 3).all()
    assert sorted(fcm.result.centres[:, 0]) == pytest.approx([0.855, 5.145], abs=0.001)
    next(page)
    assert memberships(user) == pytest.approx([0.5, 0.5], abs=1e-4)
    text = next(page)
    assert f"by {memberships(user).max():.2f}." in text
    next(page)
    assert sorted(memberships(user)) == [0, 1]
    assert fcm.result.centres[:, 0].mean() != pytest.approx(3, abs=0.1)


def test_the_role_of_m(user):
    page, fcm = pages(user, "fuzziness"), user.window.fcm
    next(page)
    assert fcm.result.assignment.partition_coefficient == 1
    found = []
    for _ in range(2):
        text = next(page)
        assert f"{fcm.result.assignment.partition_coefficient:.2f}" in text
        found.append(fcm.result)
    assert (found[0].labels == found[1].labels).mean() > 0.97
    assert found[1].run.centres.std(axis=0).sum() < found[0].run.centres.std(axis=0).sum()
    next(page)
    assert fcm.result.run.merged
    assert fcm.result.memberships_of(np.arange(178)) == pytest.approx(1 / 3, abs=0.01)


def test_a_bad_start(user):
    page, fcm = pages(user, "start"), user.window.fcm
    next(page)
    assert (fcm.stage.scene.trails[0, :, 0] > 2.5).sum() == 2
    for least, most in (0, 0.8), (0.95, 1):
        text = next(page)
        assert f"{fcm.result.run.objective:,.0f}" in text
        assert least < fcm.result.ari < most
    next(page)
    assert fcm.result.settings.start == "random"
    assert fcm.result.ari > 0.95


def test_an_outlier(user):
    page, fcm = pages(user, "outlier"), user.window.fcm
    next(page)
    assert fcm.result.centres[:, 1] == pytest.approx([2, 2])
    assert "2.44" in next(page)
    assert fcm.result.centres[:, 1] == pytest.approx([2.44, 2.44], abs=0.005)
    assert memberships(user) == pytest.approx([0.5, 0.5], abs=1e-4)
    assert np.flatnonzero(fcm.result.outliers).tolist() == [15]
    next(page)
    assert sorted(fcm.result.sizes) == [1, 15]


def test_the_four_operators(user):
    page, cobweb = pages(user, "operators"), user.window.cobweb

    def animals(concept):
        return set(map(cobweb.result.table.columns[0].cell, cobweb.frame.tree.rows_of(concept)))

    for operator, animal, hosts in (
        (Operator.CREATE, "herring", None),
        (Operator.INSERT, "horse", {"horse", "cat", "bat"}),
        (Operator.MERGE, "guppy", {"guppy", "herring", "dolphin"}),
        (Operator.SPLIT, "tortoise", {"tortoise", "frog", "newt", "toad"}),
    ):
        if operator == Operator.SPLIT:
            assert "C12" in next(page)
            crowded = {"frog", "newt", "toad", "dolphin", "python", "herring"}
            assert crowded < animals(12)
            promoted = set(cobweb.frame.tree.children(12))
        text, level = next(page), cobweb.frame.levels[0]
        assert text.upper().startswith(operator.name)
        assert featured_level(cobweb.frame).operator == level.operator == operator
        assert animal in text
        assert animal in user.sentence
        if hosts:
            is_split = operator == Operator.SPLIT
            assert animals(cobweb.frame.levels[is_split].destination) == hosts
    assert level.best == 12
    assert promoted < set(cobweb.frame.tree.children(cobweb.frame.tree.root))
    next(page)
    assert cobweb.by_level.isChecked()
    assert cobweb.playback.playing


def test_order_effects(user):
    page, cobweb = pages(user, "order"), user.window.cobweb
    next(page)
    assert set(cobweb.result.table.label.codes[cobweb.frame.tree.order]) == {0}
    pieces = cobweb.frame.tree.children(cobweb.frame.tree.root)
    assert len(pieces) == 3
    assert set(pieces) < set(cobweb.result.run.tree.children(cobweb.result.run.tree.root))
    found = []
    for _ in range(2):
        text = next(page)
        assert f"{cobweb.result.run.category_utility:.2f}" in text
        found.append(cobweb.result.ari)
    assert found[1] > found[0] + 0.1
    next(page)
    assert cobweb.stage.other_tree.cards.cards != cobweb.stage.tree.cards.cards
