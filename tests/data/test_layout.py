"""However a table is laid out in its file, the same rows come out."""

import gzip

import numpy as np
import pytest

from softclust.algorithms.errors import InputError
from softclust.algorithms.progress import Cancelled
from softclust.app.data import delimited, grid
from softclust.app.data.read import read_pasted, read_table

HEADER = "tree,girth,age,soil\n"
BODY = "t1,10.5,31,clay\nt2,8.25,12,sand\nt3,21.0,77,clay\nt4,3.5,5,sand\nt5,14.75,40,clay\n"
CLEAN = HEADER + BODY
GIRTHS = [10.5, 8.25, 21.0, 3.5, 14.75]

QUIET = {
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
    "bom": "\ufeff" + CLEAN,
    "utf-16": CLEAN.encode("utf-16"),
    "gzip": gzip.compress(CLEAN.encode()),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "spaces": CLEAN.replace(",", "   "),
    "spaces and decimal commas": CLEAN.replace(",", " ").replace(".", ","),
    "aligned names with spaces": CLEAN.replace(",", "   ").replace("t3", "old oak"),
    "padded quotes": CLEAN.replace(",clay", ', "clay" '),
    "inch mark": CLEAN.replace("t2", '5" pot'),
    "quoted line break": CLEAN.replace("t2", '"two\nlines, quoted"'),
    "empty rows": "\n,,,\n" + CLEAN.replace("t3", "\n  \n,,,\nt3") + ",,,\n\n",
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "trailing separator": HEADER + BODY.replace("\n", ",\n"),
    "a place named like a total": CLEAN.replace("t5", "Somme"),
    "a company named like a total": CLEAN.replace("t5", "Total Oil"),
}
NOTED = {
    "title": "Orchard survey\n" + CLEAN,
    "title with a comma": "Orchard survey, spring\n\n" + CLEAN,
    "number as title": "2024\n\n" + CLEAN,
    "details": "Site:,North\nRows:,5\nDate,2024-05-01\n\n" + CLEAN,
    "comments": "# a, b, c, d, e, f\n# more\n" + CLEAN,
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "group names": ",size,size,\n" + CLEAN,
    "units": HEADER + ",cm,years,\n" + BODY,
    "repeated header": CLEAN.replace("t4", HEADER + "t4"),
    "note": CLEAN + "Source: the orchard\n",
    "long note": CLEAN + "\nNote: measured in May, by tape, twice, at noon, in sun\n",
    "total": CLEAN + "Total,58,165,\n",
    "total under a rule": CLEAN + "\nTotal,58,165,\n\n* estimated\n",
    "total with a spaced colon": CLEAN + "TOTAL :,60,165,\n",
    "unlabelled total": CLEAN + ",58,165,\n",
    "rule": HEADER + "----,-----,---,----\n" + BODY,
    "subtotal": CLEAN.replace("t4", "Subtotal,39.75,120,\nt4"),
    "source with a year": CLEAN + "Source: the orchard, 2024\n",
    "code fence": f"```csv\n{CLEAN}```\n",
}


@pytest.mark.parametrize("case", [*QUIET, *NOTED])
def test_same_table(read, case):
    table = read((QUIET | NOTED)[case])
    assert [column.name for column in table.columns] == ["tree", "girth", "age", "soil"]
    assert table.column("girth").numbers.tolist() == GIRTHS
    assert table.column("soil").levels == ("clay", "sand")
    assert [column.name for column in table.features] == ["girth", "age", "soil"]
    notes = {"code fence": 2}.get(case, int(case in NOTED))
    assert ["Left out" in each for each in table.warnings] == [True] * notes


@pytest.mark.parametrize(
    ("factors", "is_total"),
    [
        ((1, 1.02, 1), True),
        ((1.02, 1.02, 0.99), True),
        ((1, 0.005, 0.005), True),  # a sum beside two means
        ((1.02, 0.005, 0.005), False),
        ((0.3, 0.5, 2), False),  # merely a wild row
    ],
)
def test_an_unlabelled_total_need_not_add_up_in_every_column(read, factors, is_total):
    values = np.random.default_rng(0).uniform(10, 20, (200, 3)).round(2)
    rows = [*values, values.sum(axis=0) * factors]
    table = read("a,b,c\n" + "".join("{:.2f},{:.2f},{:.2f}\n".format(*row) for row in rows))
    assert table.rows == 201 - is_total
    assert any("Left out" in each for each in table.warnings) == is_total


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("1.5,2\n2.5,7\n0.5,3\n", ["column_1", "column_2"], 3),
        ("1,2,3\n7,5,9\n4,4,1\n", ["column_1", "column_2", "column_3"], 3),
        ("5.1,oak\n4.9,oak\n6.3,elm\n", ["column_1", "column_2"], 3),
        ("?,oak\n4.9,oak\n6.3,elm\n7.1,elm\n", ["column_1", "column_2"], 4),
        ("y,n,y\nn,n,y\ny,y,n\nn,y,n\n", ["column_1", "column_2", "column_3"], 4),
        ("0,1,2\n.5,.1,.7\n.2,.9,.3\n", ["0", "1", "2"], 2),
        ("town,size,2021,2022\nAyr,4,1.5,2\nEly,9,3,1.5\n", ["town", "size", "2021", "2022"], 2),
        (",size\na,1.5\nb,2.5\nc,0.5\n", ["column_1", "size"], 3),
        ("x,x,,x_2\n1,2,3,4\n5,7,6,9\n", ["x", "x_3", "column_3", "x_2"], 2),
        ("weight\n1,5\n2,25\n3\n", ["weight"], 3),
        ("town\nNew York\nSan Jose\nNew York\n", ["town"], 3),
        ("a,b\n1,x;y;z\n2,x;y;z\n", ["a", "b"], 2),
        ("a,b,c\nAl,,\nBo,2.5,3\nCy,1.5,4\nDi,,\n", ["a", "b", "c"], 4),
        ("a,b,c\nAl,high,oak\nBo,2.5,oak\nCy,1.5,elm\nDi,4.5,elm\n", ["a", "b", "c"], 4),
        ("a,b,c,d\n1.5,,,\n2.5,1,2,3\n3.5,4,1,2\n", ["a", "b", "c", "d"], 3),
        ("a b\nr1 1.5 2\nr2 2.5 7\nr3 0.5 3\n", ["column_1", "a", "b"], 3),
        ("2000,a\n1200,b\n3400,c\n2500,d\n", ["column_1", "column_2"], 4),
        ("n,a,b\nAl,<5,tbd\nBo,2,5\nCy,3,4\nDi,9,1\n", ["n", "a", "b"], 4),
        ("n,a,b\nAl,1,2\nBo,2,5\nCy,3,4\nDi,4,1\nEd,10,12\n", ["n", "a", "b"], 5),
        ("n,a,b\ntext,kg,years\nBo,2,5\nCy,3,4\nDi,9,1\n", ["n", "a", "b"], 3),
        ("x,y\nmm,-\n1.5,2\n2.5,7\n0.5,3\n", ["x", "y"], 3),
    ],
)
def test_header_and_rows(read, text, names, rows):
    table = read(text)
    assert ([column.name for column in table.columns], table.rows) == (names, rows)


def test_overrides(read):
    assert read(CLEAN, header_row=0).rows == 6
    assert read("a,b\nc,d\n1,2\n3,5\n", header_row=2).columns[0].name == "c"
    assert read("a:b\n1:2\n3:5\n", separator=":").column("b").numbers.tolist() == [2, 5]
    assert read("é\n1\n2\n".encode("mac_roman"), encoding="mac_roman").columns[0].name == "é"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("\n,,\n", "empty"),
        (HEADER, "no rows"),
        (bytes(range(256)) * 8, "binary"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"PAR1\0\0\0 cut short", "damaged"),
        (gzip.compress(CLEAN.encode())[:-12], "damaged gzip"),
        ('[{"a": 1}]', "JSON"),
        (CLEAN.replace("21.0", "21,0"), "Line 4 has more cells"),
        (CLEAN.replace("t1", '"t\n1"').replace("21.0", "21,0"), "Line 5 has more cells"),
        (CLEAN + BODY * 40 + "t,1,5,2,clay\n", "Line 207 has more cells"),
        (CLEAN.replace("t2", '"t2'), "Line 3 opens a quotation mark"),
        (CLEAN.replace(",", " ").replace("21.0", ""), "Line 4 has 3 cells"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_files_are_named(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_bad_paths_and_options(read, tmp_path):
    with pytest.raises(InputError, match="folder"):
        read_table(tmp_path)
    with pytest.raises(InputError, match="no file"):
        read_table(tmp_path / "absent.csv")
    for option, value in [("encoding", "klingon"), ("separator", "ab"), ("decimal", ";")]:
        with pytest.raises(InputError, match=value):
            read(CLEAN, **{option: value})
    with pytest.raises(InputError, match="Line 99"):
        read(CLEAN, header_row=99)


def test_limits(read, monkeypatch):
    with pytest.raises(InputError, match="50,000"):
        read(("1," * 60_000 + "\n") * 2)
    monkeypatch.setattr(grid, "MAX_BYTES", 10_000)
    with pytest.raises(InputError, match="limit"):
        read(gzip.compress(b"1,2\n" * 10_000))


def test_blocks_end_outside_quotes(read, monkeypatch):
    monkeypatch.setattr(delimited, "_BLOCK_BYTES", 16)
    table = read("note,x\n" + "".join(f'"a\nb,\nc",{index}.5\n' for index in range(50)))
    assert table.column("x").numbers.tolist() == (np.arange(50) + 0.5).tolist()
    assert table.lines.tolist() == list(range(2, 152, 3))


def test_pasted_cells():
    table = read_pasted(CLEAN.replace(",", "\t").replace(".", ",").replace("\n", "\r\n"))
    assert (table.column("girth").numbers.tolist(), table.path) == (GIRTHS, None)


def test_cancelling_stops_the_read():
    def cancel(stage, share):
        raise Cancelled

    with pytest.raises(Cancelled):
        read_pasted(CLEAN, progress=cancel)
