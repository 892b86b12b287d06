import re

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QFontMetrics
from sklearn.metrics import adjusted_rand_score

from softclust.algorithms.cobweb.growth import Growth
from softclust.algorithms.cobweb.operators import Operator
from softclust.algorithms.progress import silent
from softclust.widgets.traits import fitted


@pytest.fixture
def cobweb(user):
    user.open("voting")
    return user.window.cobweb


def centre_of(cobweb, node):
    cards = cobweb.stage.tree.cards
    cards.pose(1)
    return cards.boxes()[node].center()


def test_frame_t_is_a_run_stopped_at_t(user, cobweb):
    user.press("Home", *["Right"] * 9, "Left")
    run = cobweb.result.run
    stopped = Growth(run.tree.encoding, 0)
    list(stopped.append(run.rows, run.order[:8]))
    stopped.insert(8)
    assert cobweb.frame.tree.checksum() == stopped.snapshot().checksum()
    assert cobweb.stage.tree.cards.path == cobweb.frame.tree.path_to(cobweb.frame.tree.homes[-1])
    assert user.sentence.startswith(f"Row {run.order[7] + 1} ")


def test_space_pauses_after_a_change_of_tab(user):
    user.open("iris")
    user.click(user.window.fcm.stage.scatter, QPoint(90, 30))
    user.press("Ctrl+3")
    playback = user.window.cobweb.playback
    assert playback.playing
    user.press("Space")
    assert not playback.playing
    assert user.window.cobweb.frame.tree.n_rows == user.window.playback_bar.scrubber.value()


def test_jumps_land_on_each_merge_and_split(user, cobweb):
    expected = cobweb.result.run.arrivals_with(Operator.MERGE | Operator.SPLIT) + 1
    user.press("Home", "M")
    assert cobweb.playback.step == expected[0]
    user.click(cobweb.next)
    assert cobweb.playback.step == expected[1]
    assert "merge" in user.sentence or "splits" in user.sentence
    user.press("Shift+M")
    assert cobweb.playback.step == expected[0]


def test_each_level_shows_its_bars_with_the_winner_marked(user, cobweb):
    user.press("Home", *["Right"] * 12)
    user.click(cobweb.by_level)
    user.press("Right")
    for index, level in enumerate(cobweb.frame.levels):
        assert cobweb.frame.moment == (13, index)
        if level.utilities:
            hosts, choices = cobweb.stage.bars.groups.values()
            assert [bar.value for bar in hosts] == level.host_utilities.tolist()
            winner = next(bar for bar in choices if bar.won)
            assert winner.value == max(level.utilities.values())
            assert f"{winner.value:.4f}" in user.sentence
        user.press("Right")
    assert cobweb.frame.moment == (14, 0)


def test_a_clicked_concept_is_described_and_its_rows_are_lit(user, cobweb):
    tree = cobweb.frame.tree
    node = int(tree.children(tree.root)[0])
    user.click(cobweb.stage.tree.cards, centre_of(cobweb, node))
    assert f"Concept C{node} {tree.size[node]} rows" in user.inspector
    assert "P(v|C)" in user.inspector
    assert np.flatnonzero(user.window.document.lit).tolist() == tree.rows_of(node).tolist()
    user.turn_to(cobweb.below, "Rows")
    assert cobweb.members.table.model().rowCount() == tree.size[node]
    assert cobweb.members.scatter.content.lit.sum() == tree.size[node]


def test_a_big_tree_folds_zooms_pans_and_opens(user):
    user.open("mushrooms")
    cobweb = user.window.cobweb
    cards, tree = cobweb.stage.tree.cards, cobweb.frame.tree
    shown = len(cards.cards)
    assert tree.n_concepts > 10_000 > 100 > shown
    node = next(node for node, card in cards.cards.items() if card.column == 1 and not card.folded)
    user.click(cards, centre_of(cobweb, node), double=True)
    assert cards.cards[node].folded
    user.click(cards, centre_of(cobweb, node), double=True)
    assert not cards.cards[node].folded
    user.scroll(cards, 5)
    assert len(cards.cards) > shown
    cards.pose(1)
    before = cards.grab().toImage()
    user.drag(cards, QPoint(300, 100), QPoint(340, 200))
    assert cards.grab().toImage() != before


def test_the_icicle_selects_and_zooms(user, cobweb):
    user.click(cobweb.as_icicle)
    icicle, tree = cobweb.stage.tree.icicle, cobweb.frame.tree
    node = int(tree.children(tree.root)[0])
    assert icicle.box_of(node).width() / icicle.width() == pytest.approx(
        tree.size[node] / 435, 0.02
    )
    user.click(icicle, icicle.box_of(node).center(), double=True)
    assert cobweb.selected == node
    assert icicle.box_of(node).width() == pytest.approx(icicle.width())


def test_a_partial_row_descends_and_is_completed(user):
    user.open("iris")
    user.press("Ctrl+3", "End")
    cobweb = user.window.cobweb
    user.turn_to(cobweb.below, "Predict")
    *_, length, width = cobweb.result.feature_names
    user.type(cobweb.question.fields[length], "1.4")
    assert float(user.inspector.partition(f"{width}:")[2].split()[0]) == pytest.approx(
        0.25, abs=0.16
    )
    assert len(cobweb.stage.tree.cards.path) > 1


def test_two_orders_side_by_side(user):
    user.open("mushrooms")
    cobweb = user.window.cobweb
    user.type(cobweb.controls.k.box, "5")
    user.choose(cobweb.beside, "Another shuffle")
    assert cobweb.stage.other_tree.isVisible()
    assert cobweb.stage.other_tree.cards.cards != cobweb.stage.tree.cards.cards
    result = cobweb.result
    other = result.refitted(result.table, 1, silent)
    assert (
        f"index {adjusted_rand_score(result.labels, other.labels):.2f}"
        in cobweb.stage.other_title.text()
    )


def test_sliders_regrow_and_recut(user):
    user.open("iris")
    user.press("Ctrl+3", "End")
    cobweb = user.window.cobweb
    run = cobweb.result.run
    user.type(cobweb.controls.k.box, "5")
    assert (cobweb.result.count, cobweb.result.run) == (5, run)
    cobweb.controls.acuity.setFocus()
    user.press("Right")
    assert cobweb.result.run.settings.acuity == 0.2
    cobweb.controls.cutoff.setFocus()
    user.press(*["Right"] * 4)
    assert cobweb.frame.tree.n_concepts == cobweb.result.run.n_concepts < run.n_concepts / 2


@pytest.mark.parametrize("trait", ["balance in euros ↓-364.8", "age ↑1,068", "zone: 75.011 north"])
def test_a_narrow_card_never_shows_part_of_a_number(qapp, trait):
    metrics, number = QFontMetrics(qapp.font()), re.compile(r"[-\d.,]*\d")
    shown = {room: fitted([trait, "other"], metrics, room) for room in range(20, 300)}
    assert len(set(shown.values())) > 3
    for room, text in shown.items():
        assert number.findall(text) in ([], number.findall(trait))
        assert metrics.horizontalAdvance(text) <= room + 1
