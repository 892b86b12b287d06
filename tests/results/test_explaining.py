"""What is said about the clusters, against a recomputation from the exported rows."""

import json
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from softclust.algorithms.cobweb.settings import CobwebSettings
from softclust.algorithms.fcm.settings import FcmSettings
from softclust.algorithms.progress import silent
from softclust.app.data.export import write_csv
from softclust.app.data.features import NumericOptions
from softclust.app.data.read import read_pasted, table_from_columns
from softclust.app.data.samples import load_sample
from softclust.app.results.cobweb import CobwebResult, Segmenting
from softclust.app.results.fcm import FcmResult, Prepared
from softclust.app.results.profiles import profiles_of
from softclust.app.results.sources import load_table
from softclust.app.results.tree_files import write_tree
from softclust.app.results.trust import trust_of


def exported(result, tmp_path):
    write_csv(result.table, result.added_columns(), tmp_path / "rows.csv")
    return pd.read_csv(tmp_path / "rows.csv")


def test_sizes_and_profiles_agree_with_the_export(result, tmp_path):
    rows, profiles = exported(result, tmp_path), profiles_of(result)
    assert rows.groupby("cluster").size().tolist() == result.sizes.tolist()
    assert {trait.column for trait in profiles.traits} == set(rows.columns[:20])
    for trait in profiles.traits:
        known = rows[trait.column].dropna()
        values = known if trait.level is None else known == trait.level
        assert trait.overall == pytest.approx(values.mean())
        assert trait.values == pytest.approx(values.groupby(rows.cluster).mean().to_numpy())
    firms = rows.cluster[rows["class"] == "firms"].mode()[0] - 1
    assert profiles.sentences[firms].startswith("High ")
    for cluster, examples in enumerate(profiles.examples):
        assert len(examples.typical) == 3
        assert set(rows.cluster[[*examples.typical, *examples.borderline]]) == {cluster + 1}


def test_trust_agrees_with_the_export(result, tmp_path):
    rows, trust = exported(result, tmp_path), trust_of(result, None)
    assert trust.label.ari == pytest.approx(adjusted_rand_score(rows["class"], rows.cluster))
    table = pd.crosstab(rows.cluster, rows["class"])[trust.label.groups]
    assert trust.label.counts.tolist() == table.to_numpy().tolist()
    assert min(np.median(trust.repeats), trust.rival.ari) > 0.85


def test_noise_is_not_called_stable():
    values = np.random.default_rng(0).normal(size=(6, 500))
    table = table_from_columns("Noise", dict(zip("abcdef", values, strict=True)))
    assert max(trust_of(CobwebResult.with_defaults(table, 4, silent), None).repeats) < 0.4


@pytest.mark.parametrize("missing", ["median", "drop"])
def test_fcm_exports_memberships_and_marks_gaps(missing, tmp_path):
    prepared = Prepared.of(load_sample("penguins"), NumericOptions(missing=missing))
    result = FcmResult.fit(prepared, FcmSettings(tol=1e-10))
    rows = exported(result, tmp_path)
    gaps, values = rows.body_mass_g.isna(), rows[list(result.feature_names)]
    assert (len(rows), gaps.sum()) == (344, 2)
    assert rows.imputed.equals(gaps & (missing == "median"))
    assert rows.cluster.isna().equals(gaps & (missing == "drop"))
    pull = rows.filter(like="membership_").fillna(0).to_numpy() ** result.run.m
    centres = pull.T @ values.fillna(values.median()).to_numpy() / pull.sum(axis=0)[:, None]
    assert result.centres == pytest.approx(centres)


def test_a_far_row_is_an_outlier_and_not_borderline():
    butterfly = np.array([each.numbers for each in load_sample("butterfly").features])
    table = table_from_columns("Far", dict(zip("xy", np.c_[butterfly, [3, 12]], strict=True)))
    examples = FcmResult.fit(Prepared.of(table, NumericOptions("none")), FcmSettings(2)).examples()
    assert [row for each in examples for row in each.outliers] == [15]
    assert [row for each in examples for row in each.borderline] == [7]


def test_filling_a_gap_does_not_make_an_outlier():
    values = np.random.default_rng(0).normal(size=(3, 600)) + np.repeat([0, 50, 100], 200)
    values[0, [3, 4, 500]] = np.nan
    values[1, 4] = -40
    table = table_from_columns("Gaps", dict(zip("abc", values, strict=True)))
    assert np.flatnonzero(FcmResult.with_defaults(table, 3, silent).outliers).tolist() == [4]


def test_a_name_follows_its_rows_to_a_new_fit(result):
    shuffled = replace(result, labels=(result.labels + 2) % 5)
    assert shuffled.with_names_of(result.renamed(1, "Mine")).edited_names == {3: "Mine"}


def test_the_tree_as_json_and_dot(tmp_path):
    table = read_pasted('kind,size\n"a""\\N<b>",1\n"a""\\N<b>",2\nb,8\nb,9\nb,8.5\n')
    result = CobwebResult.fit(table, CobwebSettings(), Segmenting())
    for name in "tree.json", "tree.dot":
        write_tree(result, tmp_path / name)
    root, *others = json.loads((tmp_path / "tree.json").read_text())["concepts"]
    assert root["counts"] == {"kind": {'a"\\N<b>': 2, "b": 3}}
    assert root["numbers"]["size"]["mean"] == pytest.approx(5.7)
    assert sum(each["size"] for each in others if each["parent"] == root["id"]) == 5
    dot = (tmp_path / "tree.dot").read_text(encoding="utf-8")
    edges = {tuple(map(int, pair)) for pair in re.findall(r"(\d+) -> (\d+)", dot)}
    assert edges == {(each["parent"], each["id"]) for each in others}
    assert r"kind: a\"\\N<b>" in dot


def test_filling_marks_the_cells_and_changes_no_other(tmp_path):
    table = read_pasted("kind,size\na,01.0\na,1.2\nb,9\nb,9.2\n,1.1\nb,NA\n")
    CobwebResult.fit(table, CobwebSettings(), Segmenting()).write_filled(tmp_path / "filled.csv")
    lines = (tmp_path / "filled.csv").read_text().splitlines()
    assert lines[:6] == ["kind,size,filled", "a,01.0,", "a,1.2,", "b,9,", "b,9.2,", "a,1.1,kind"]
    assert re.fullmatch(r"b,9[.\d]*,size", lines[6])


def test_a_tree_written_in_pieces_is_whole(tmp_path):
    result = CobwebResult.with_defaults(load_table("sample:mushrooms"), 3, silent)
    write_tree(result, tmp_path / "tree.json")
    written, tree = json.loads((tmp_path / "tree.json").read_text()), result.run.tree
    assert written["row_concepts"] == tree.row_nodes().tolist()
    assert [each["id"] for each in written["concepts"]] == tree.nodes.tolist()
