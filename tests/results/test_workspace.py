import io
import json
import random
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from softclust.algorithms.errors import InputError
from softclust.app.data.read import read_pasted
from softclust.app.results.profiles import profiles_of
from softclust.app.results.sources import load_for_model, load_table
from softclust.app.results.workspace import Workspace, open_workspace, save_workspace

# Saved in format 1. Every later release must open these, so they are never written again.
STORED = {name: Path(__file__).with_name(f"{name}-1.softclust") for name in ("fcm", "cobweb")}
ODD_VALUES = None, -1, 0, 2, 10**30, 0.5, float("nan"), "", "x", [], [[]], {}, {"0": 0}, True


def members_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def written(members, path):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def test_a_saved_result_comes_back_whole(result, tmp_path):
    named, path = result.renamed(2, "Théirs"), tmp_path / "work.softclust"
    save_workspace(Workspace(result.table, (named,), {result.algorithm: 3}), path)
    opened = open_workspace(path)
    (again,) = opened.results
    assert (again.summary(), again.options()) == (named.summary(), named.options())
    assert opened.steps == {result.algorithm: 3}
    assert (again.applied_to(result.table).labels == result.labels).all()
    for name, values in again.step_columns().items():
        np.testing.assert_array_equal(values, result.step_columns()[name])


@pytest.mark.parametrize(
    ("algorithm", "sizes"), [("fcm", [132, 123, 89]), ("cobweb", [124, 112, 108])]
)
def test_the_first_format_still_opens(algorithm, sizes):
    workspace = open_workspace(STORED[algorithm])
    (result,) = workspace.results
    assert (result.algorithm, result.sizes.tolist()) == (algorithm, sizes)
    assert workspace.steps == {algorithm: 4}
    assert workspace.table.column("sex").cell(0) == "male"
    new = read_pasted(
        "Body mass g,sex,island,bill_length_mm,bill_depth_mm,flipper_length_mm\n"
        "5500,male,Atlantis,49,15.5,222\n3400,,Dream,37,18,185\n"
    )
    heavy, light = result.applied_to(new).labels
    assert result.names[heavy] == "Heavy" != result.names[light]


def test_an_absent_column_is_named(result):
    table = replace(result.table, columns=result.table.columns[1:])
    with pytest.raises(InputError, match=r"lacks 1 column .*“age”"):
        result.applied_to(table)


def test_a_newer_file_is_refused(tmp_path):
    members = members_of(STORED["fcm"]) | {"workspace.json": '{"version": 2}'}
    with pytest.raises(InputError, match="newer Softclust"):
        open_workspace(written(members, tmp_path / "newer.softclust"))


@pytest.mark.parametrize("kept", [0, 100, -100])
def test_a_truncated_file_is_refused(kept, tmp_path):
    (path := tmp_path / "cut.softclust").write_bytes(STORED["cobweb"].read_bytes()[:kept])
    with pytest.raises(InputError, match="damaged"):
        open_workspace(path)


def spoil_json(value, chance):
    keys = list(value) if isinstance(value, dict) else range(len(value))
    key = chance.choice(keys)
    if isinstance(value[key], dict | list) and value[key] and chance.random() < 0.9:
        spoil_json(value[key], chance)
    elif chance.random() < 0.2:
        del value[key]
    else:
        value[key] = chance.choice(ODD_VALUES)


def spoil_array(content, chance):
    array, stream = np.load(io.BytesIO(content)), io.BytesIO()
    changed = array.copy()
    changed.flat[: chance.choice([1, 5])] = chance.choice([0, 1, 99])
    choices = changed, changed, array.ravel()[1:], array[None], array.astype(str), array * -1e300
    np.save(stream, chance.choice(choices))
    return stream.getvalue()


@pytest.mark.parametrize("algorithm", STORED)
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_any_damage_gives_a_usable_result_or_a_clear_error(algorithm, tmp_path):
    chance, whole, refused = random.Random(0), members_of(STORED[algorithm]), 0
    for _ in range(400):
        members = dict(whole)
        if chance.random() < 0.7:
            spoil_json(manifest := json.loads(members["workspace.json"]), chance)
            members["workspace.json"] = json.dumps(manifest)
        else:
            name = chance.choice([name for name in members if name.endswith(".npy")])
            members[name] = spoil_array(members[name], chance)
        try:
            for result in open_workspace(written(members, tmp_path / "x.softclust")).results:
                assert len(result.applied_to(result.table).added_columns()["cluster"]) == 344
                assert len(profiles_of(result).sentences) == result.count
                json.dumps(result.summary(), allow_nan=False)
        except InputError:
            refused += 1
    assert 100 < refused < 400


def test_colours_are_saved(result, tmp_path):
    hues = tuple(range(result.count, 0, -1))
    save_workspace(Workspace(result.table, (replace(result, kept_hues=hues),)), tmp_path / "w")
    assert open_workspace(tmp_path / "w").results[0].hues == hues


def test_a_later_file_in_another_unit_is_refused(tmp_path):
    for name, unit in ("old", " €"), ("same", " EUR"), ("bare", ""), ("other", " $"):
        rows = "".join(f"{row * row}.5{unit},{row % 3}\n" for row in range(9))
        (tmp_path / name).write_text(f"spend,visits\n{rows}", encoding="utf-8")
    old = load_table(tmp_path / "old")
    for name in "same", "bare":
        assert (
            load_for_model(tmp_path / name, old).columns[0].numbers == old.columns[0].numbers
        ).all()
    with pytest.raises(InputError, match=r"“spend” is in \$, but the model was fitted on €"):
        load_for_model(tmp_path / "other", old)
