"""Kinds, spellings and roles."""

import dataclasses
import json
import random

import numpy as np
import pytest

from softclust.algorithms.errors import InputError
from softclust.app.data.features import MixedRecipe, NumericOptions, NumericRecipe
from softclust.app.data.read import choose_columns, read_pasted, retype, table_from_columns
from softclust.app.data.table import ReadOptions

NAN = float("nan")
LENGTHS = pytest.mark.parametrize("repeats", [1, 800])  # short and long columns take other paths


def table_of(cells, name="v", separator="\t", **options):
    rows = [f'"{cell}"{separator}{"ab"[index % 2]}\n' for index, cell in enumerate(cells)]
    text = f"{name}{separator}other\n{''.join(rows)}"
    return read_pasted(text, ReadOptions(header_row=1, **options))


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,250.5", "12", "2,000"], [1250.5, 12, 2000]),
        (["1.250,5", "12", "2.000"], [1250.5, 12, 2000]),
        (["1.250", "12", "2.000.000"], [1250, 12, 2e6]),
        (["1\u00a0250,5", "0,125", "1'000"], [1250.5, 0.125, 1000]),
        (["12,34,567", "5", "1,000"], [1234567, 5, 1000]),
        (["$5", "-$1,200.50", "($3.25)", "$-2", "$ (4)"], [5, -1200.5, -3.25, -2, -4]),
        (["5,5 €", "−7 €", "12-"], [5.5, -7, -12]),
        (["12%", "7.5 %", "-1%"], [12, 7.5, -1]),
        (["70 kg", "81.5kg", "64"], [70, 81.5, 64]),
        ([" 1e3 ", "+2E-1", "１２"], [1000, 0.2, 12]),
        (["1,5", "NA", "-2,25", "7"], [1.5, NAN, -2.25, 7]),
        (["1,5e3", "2,5", "7"], [1500, 2.5, 7]),
        (["1.5", "2,5", "3.25"], [1.5, 2.5, 3.25]),
        (["1.5", "NA", "#DIV/0!", "", "None", "nan", "2"], [1.5, *[NAN] * 5, 2]),
    ],
)
@LENGTHS
def test_number_spellings(cells, values, repeats):
    table = table_of(cells * repeats)
    np.testing.assert_array_equal(table.column("v").numbers, values * repeats)
    assert table.warnings == ()


@pytest.mark.parametrize(
    ("cell", "separator", "decimal", "value"),
    [
        ("1,250", ",", None, 1250),
        ("1,250", ";", None, 1.25),
        ("1.250", ";", None, 1.25),
        ("1,250", ",", ",", 1.25),
        ("1.250", ";", ",", 1250),
    ],
)
def test_two_way_numbers_say_which_way(cell, separator, decimal, value):
    table = table_of([cell, "7", "9"], separator=separator, decimal=decimal)
    assert table.column("v").numbers[0] == value
    assert any("line 2" in each and "two ways" in each for each in table.warnings) == (not decimal)


def test_other_columns_settle_the_decimal_mark():
    table = read_pasted("a;b\n1.250;1,5\n980;2,25\n")
    assert (table.column("a").numbers.tolist(), table.reading.decimal) == ([1250, 980], ",")


def test_a_late_stray_word_is_named():
    cells = [f"{index % 97}.5" for index in range(5000)]
    cells[4900] = "broken"
    table = table_of(cells)
    assert (table.column("v").kind, table.column("v").missing) == ("number", 1)
    assert "“broken” on line 4902" in table.warnings[0]
    assert retype(table, {"v": "category"}, {}).warnings == ()


def test_a_scale_with_a_worded_step_keeps_its_values():
    table = table_of(["1", "2", "3 or more"] * 5)
    assert table.column("v").levels == ("1", "2", "3 or more")
    assert "line 4" in table.warnings[0]


@pytest.mark.parametrize(
    ("cells", "levels", "missing"),
    [
        (["Red", " red", "RED.", "Red", "blue"], ("blue", "Red"), 0),
        (["café", "cafe\u0301", "café", "tea"], ("café", "tea"), 0),
        (["None", "mild", "?", "", "NA", "mild"], ("mild", "None"), 3),
        (["NA", "EU", "NA", "AS"], ("AS", "EU", "NA"), 0),
        (["+", "-", "+", "-"], ("+", "-"), 0),
        (["01067", "10115", "01067"], ("01067", "10115"), 0),
    ],
)
@LENGTHS
def test_categories(cells, levels, missing, repeats):
    column = table_of(cells * repeats).column("v")
    assert (column.levels, column.missing) == (levels, missing * repeats)


@pytest.mark.parametrize(
    ("name", "cells", "role", "reason"),
    [
        ("n", range(1, 13), "id", "running number"),
        ("customerID", [907, 13, 512, 13], "id", "named as an identifier"),
        ("who", ["Ann", "Bob", "Cy"], "id", "most values are distinct"),
        ("who", [f"user{index}" for index in range(3000)], "id", "most values are distinct"),
        ("say", [f"it was good {index} times" for index in range(9)], "ignored", "free text"),
        ("v", ["2024-01-05", "31/12/2023", "5 Mar 2021", "Jan 5, 2020"], "ignored", "dates"),
        ("v", ["01.02.2024 10:30", "2024-01-05T08:00:00Z"] * 2, "ignored", "dates"),
        ("v", [20240105, 20231231, 20240105], "ignored", "dates"),
        ("day", [45294, 45336, 45376], "ignored", "dates"),
        ("v", [7, 7, "", 7], "ignored", "constant"),
        ("v", ["", "NA", ""], "ignored", "no values"),
        ("Species", ["a", "b", "a"], "label", "headed “Species”"),
        ("Sample Number", [4, 9, 4, 2], "id", "named as an identifier"),
        ("age", range(18, 78), "feature", ""),
        ("dose", range(12), "feature", ""),
        ("paid", [45294, 45336, 45376], "feature", ""),
        ("price", [index**2 for index in range(500)], "feature", ""),
        ("body mass index", [19, 22, 31, 25], "feature", ""),
        ("phone calls", [3, 0, 7, 3], "feature", ""),
    ],
)
def test_roles(name, cells, role, reason):
    column = table_of(cells, name).column(name)
    assert (column.role, column.reason) == (role, reason)


@pytest.mark.parametrize(
    ("cells", "message"),
    [(["1.5", "-inf", "2"], "infinite.*line 3"), (["$5", "€7", "$2"], "mixes the units")],
)
def test_unusable_numbers_open_but_do_not_fit(cells, message):
    table = table_of(cells)
    with pytest.raises(InputError, match=message):
        NumericRecipe.learn(table)
    assert MixedRecipe.learn(choose_columns(table, ignore=["v"])).category_names == ("other",)


def test_retyping_equals_reading_with_the_same_overrides():
    text = "name,code,x,class\nAl,10,1.5,p\nBo,2,2.5,q\nCy,10,0.5,p\n"
    table = retype(read_pasted(text), {"code": "category"}, {"name": "feature"})
    table = retype(table, {}, {"x": "label"})
    assert table.column("code").levels == ("2", "10")
    assert table.label.codes.tolist() == [1, 2, 0]
    options = ReadOptions(**json.loads(json.dumps(dataclasses.asdict(table.options))))
    for each in (table, read_pasted(text, options)):
        assert [(column.kind, column.role) for column in each.columns] == [
            ("category", "feature"),
            ("category", "feature"),
            ("number", "label"),
            ("category", "ignored"),
        ]


def test_choosing_columns():
    table = read_pasted("width,depth,kind\n1.5,2,a\n2.5,7,b\n0.5,3,a\n")
    chosen = choose_columns(table, ["WIDTH", "depth"], ["depth"], "kind")
    assert ([each.name for each in chosen.features], chosen.label.name) == (["width"], "kind")
    with pytest.raises(InputError, match="Did you mean “width”"):
        choose_columns(table, ["widht"], [], None)


def test_painted_numbers_are_always_features():
    table = table_from_columns("Painted", {"id": np.arange(40), "y": [1.0] * 39 + [NAN]})
    assert len(table.features) == 2
    assert [table.column("y").cell(row) for row in (0, 39)] == ["1.0", ""]


PIECES = [
    *("", " ", "0", "1", "7", "-2.5", "1,5", "1.250", "1,250", "1e999", "1e200", "inf", "nan"),
    *("NA", "-", "$", "%", "(", ")", "a", "B", "é", "中", '"', "'", "\n", "\r", "\0", "=", "#"),
    *("Total", "class", "id", "2024-01-31", "2020", "007", "²", "٣", ":", "^.*$", "*", "```"),
]


@pytest.mark.parametrize("seed", range(8))
def test_any_text_gives_a_table_or_a_message(seed):
    chance = random.Random(seed)
    tables = 0
    for _ in range(40):
        pools = [chance.sample(PIECES, chance.randint(1, 5)) for _ in range(chance.randint(1, 4))]
        separator = chance.choice(",;\t ")
        text = "\n".join(
            separator.join(
                "".join(chance.choices(pool, k=chance.choice([1, 1, 2]))) for pool in pools
            )
            for _ in range(chance.randint(1, 9))
        )
        try:
            table = read_pasted(text)
            tables += 1
            assert all(len(column.text) == table.rows for column in table.columns)
            name = chance.choice(table.columns).name
            kind = chance.choice(["number", "category", "date", "text"])
            table = retype(table, {name: kind}, {name: chance.choice(["feature", "label"])})
            MixedRecipe.learn(table).apply(table)
            options = NumericOptions(missing=chance.choice(["median", "drop"]), one_hot=True)
            assert np.isfinite(NumericRecipe.learn(table, options).apply(table).matrix).all()
        except InputError:
            continue
    assert tables > 10


@pytest.mark.parametrize("name", ["Code postal", "billing_postal_code", "zip", "PLZ"])
def test_postcodes_stay_out_with_or_without_leading_zeros(name):
    for first in 1_000, 10_000:
        codes = [f"{first + 7 * (row % 150):05d}" for row in range(900)]
        assert table_of(codes, name).column(name).role == "id"


def test_a_few_named_groups_stay_a_feature():
    assert table_of([f"S{row % 30}" for row in range(900)], "store_id").columns[0].role == "feature"
