import numpy as np
import pytest

from softclust.algorithms.cobweb.describe import concept
from softclust.algorithms.cobweb.growth import Growth
from softclust.algorithms.cobweb.operators import Operator
from softclust.algorithms.cobweb.replay import Replay
from softclust.algorithms.cobweb.settings import CobwebSettings
from softclust.algorithms.cobweb.steps import fit
from softclust.algorithms.errors import InputError
from softclust.algorithms.progress import Cancelled
from tests.cobweb.tables import KINDS, random_table


@pytest.fixture(scope="module")
def run():
    return fit(*random_table(0, 20_000, **KINDS["mixed with gaps"]), parallel_insertion=True)


def stopped_at(run, t):
    growth = Growth(run.tree.encoding, 0.0)
    list(growth.append(run.rows, run.order[:t]))
    while growth.started < t:
        growth.insert(t)
    return growth.snapshot()


def test_frame_t_is_a_run_stopped_at_t(run):
    replay = Replay(run)
    for t in (19_000, 18_999, 5, 0, 6, 4_000, 20_000, 3_999, 12_345):
        tree = replay.tree_at(t)
        assert tree.checksum() == stopped_at(run, t).checksum()
        assert tree.category_utility == pytest.approx(run.utilities[t - 1] if t else 0)
        assert np.count_nonzero(tree.row_nodes() >= 0) == t


@pytest.mark.parametrize(("at", "orders", "parallel"), [(19_999, 1, True), (7_000, 3, None)])
def test_a_bookmark_spares_the_replay_and_changes_nothing(at, orders, parallel, monkeypatch):
    table = random_table(0, 20_000, **KINDS["mixed with gaps"])
    plain, marked = (
        fit(*table, CobwebSettings(n_init=orders), parallel_insertion=parallel, bookmark_at=each)
        for each in (0, at)
    )
    assert marked.tree.checksum() == plain.tree.checksum()
    expected, replay = Replay(plain), Replay(marked)
    with monkeypatch.context() as patch:
        patch.delattr(Growth, "insert")
        levels = replay.trace(at)
    assert [(each.destination, each.utilities) for each in levels] == [
        (each.destination, each.utilities) for each in expected.trace(at)
    ]
    for t in 19_999, 15_000, at, 3_000, at + 1:
        assert replay.tree_at(t).checksum() == expected.tree_at(t).checksum()


def test_a_row_keeps_its_leaf(run):
    assert (Replay(run).tree_at(500).homes == run.tree.homes[:500]).all()


def test_each_level_shows_the_row_at_its_destination(run):
    replay = Replay(run)
    for t in run.arrivals_with(Operator.MERGE | Operator.SPLIT)[:30].tolist():
        levels = replay.trace(t)
        for level in levels:
            tree = level.tree
            assert tree.row_nodes()[run.order[t]] == level.destination
            for node in tree.path_to(level.destination)[-1:]:
                rows = tree.rows_of(node)
                assert run.order[t] in rows
                assert concept(tree, node).counts[0].sum() == (run.rows.codes[rows, 0] >= 0).sum()
            for child in tree.children(level.destination):
                assert run.order[t] not in tree.rows_of(child)
            if level.operator == Operator.SPLIT:
                assert level.best not in tree
            if level.operator == Operator.MERGE:
                assert set(tree.children(level.destination)) == {level.best, level.second}
        assert levels[-1].tree.checksum() == replay.tree_at(t + 1).checksum()


def test_a_cancelled_call_leaves_the_replay_usable(run):
    def cancel(stage, share):
        raise Cancelled

    replay = Replay(run)
    replay.tree_at(100)
    for call in (replay.trace, replay.tree_at):
        with pytest.raises(Cancelled):
            call(100, cancel) if call == replay.trace else call(15_000, cancel)
    assert replay.tree_at(9_000).checksum() == stopped_at(run, 9_000).checksum()


@pytest.mark.parametrize("t", [-1, 20_001])
def test_a_step_outside_the_run_is_refused(run, t):
    with pytest.raises(InputError, match="no step"):
        Replay(run).tree_at(t)
