"""The kernels and the loop against the naive reference."""

import numpy as np
import pytest

from softclust.algorithms.fcm import rows as rows_module
from softclust.algorithms.fcm.rows import Rows
from softclust.algorithms.fcm.settings import FcmSettings
from softclust.algorithms.fcm.steps import steps
from tests.reference import fcm as naive


@pytest.mark.parametrize("seed", range(30))
def test_matches_the_reference_step_for_step(seed):
    random = np.random.default_rng(seed)
    count, features, clusters = (
        random.integers(8, 700),
        random.integers(1, 12),
        random.integers(1, 8),
    )
    m = [1, 1.05, 1.7, 2, 3, 12][seed % 6]
    x = random.normal(size=(count, features)) * 10.0 ** random.integers(-6, 6)
    weights = random.random(count) * (random.random(count) > 0.1) if seed % 4 == 0 else None
    rows = Rows(x, weights)
    settings = FcmSettings(clusters, m, tol=0, max_iter=4, stop="memberships")
    expected, before = x[:clusters], None
    for step in steps(rows, expected, m, settings):
        np.testing.assert_allclose(step.centres, expected, rtol=0, atol=1e-11 * np.abs(x).max())
        u = naive.memberships(x, step.centres, m)
        objective, expected = naive.step(
            x, step.centres, m, np.ones(count) if weights is None else weights
        )
        assignment = rows.assign(step.centres, m, memberships=True, nearest=True)
        assert step.objective == pytest.approx(objective, rel=1e-11)
        np.testing.assert_allclose(assignment.memberships, u, atol=1e-12)
        np.testing.assert_array_equal(assignment.labels, u.argmax(axis=1))
        np.testing.assert_allclose(
            assignment.nearest, naive.squared_distances(x, step.centres).min(1)
        )
        if before is not None:
            assert step.change == pytest.approx(np.abs(u - before).max(), abs=1e-12)
        before = u
    assert step.iteration == 4


@pytest.mark.parametrize("m", [1.3, 1.7, 2.5, 9])
def test_the_power_series_lose_only_the_last_digits(m):
    x, centres = np.geomspace(1e-3, 0.5, 20_001)[:, None], np.array([[0.0], [1.0]])
    u = Rows(x).assign(centres, m, memberships=True).memberships
    ratios = x[:, 0] ** 2 / (x[:, 0] - 1) ** 2
    np.testing.assert_allclose(u[:, 1] / u[:, 0], ratios ** (1 / (m - 1)), rtol=2e-14)


@pytest.mark.parametrize("m", [1, 1.7, 2])
def test_any_thread_count_gives_the_same_bits(m):
    x = np.random.default_rng(0).normal(size=(50_001, 5))
    settings = FcmSettings(6, m, tol=0, max_iter=5, stop="memberships")
    one, two = (list(steps(Rows(x, threads=t), x[:6], m, settings))[-1] for t in (1, 2))
    np.testing.assert_array_equal(one.centres, two.centres)
    assert (one.objective, one.change) == (two.objective, two.change)


def test_a_long_pass_reports_between_kernel_calls_and_adds_up(monkeypatch):
    x = np.random.default_rng(1).normal(size=(20_003, 3))
    whole = Rows(x).sums(x[:4], 2.0)
    monkeypatch.setattr(rows_module, "_CALL_WORK", 100_000)
    reports = []
    pieces = Rows(x).sums(x[:4], 2.0, progress=lambda _, share: reports.append(share))
    assert len(reports) == 8
    np.testing.assert_allclose(pieces.weighted, whole.weighted, rtol=1e-12)


def test_blended_colours_follow_the_memberships():
    x = np.random.default_rng(2).normal(size=(77, 2))
    colours = np.array([[255, 0, 10], [0, 200, 30], [40, 40, 255]])
    mixed = Rows(x).blend(x[:3], 1.7, colours)
    channels = np.stack([mixed >> 16, mixed >> 8 & 255, mixed & 255], axis=1)
    np.testing.assert_allclose(channels, naive.memberships(x, x[:3], 1.7) @ colours, atol=0.501)


def test_a_k_means_tie_goes_to_the_first_centre():
    u = Rows(np.array([[1.0]])).assign(np.array([[0.0], [2.0]]), 1, memberships=True).memberships
    assert u.tolist() == [[1, 0]]
