"""The inspector's pages about the table, and those that every tab shares."""

import numpy as np

from softclust.app.data.samples import Sample
from softclust.app.data.table import Column, Table
from softclust.app.pages import render
from softclust.app.results.result import Result
from softclust.app.wording import number, percent

_MOST_CELLS = 40
_LONGEST = 80


def cells_of(table: Table, row: int) -> list[tuple[str, str]]:
    return [
        (column.name[:_LONGEST], column.cell(row)[:_LONGEST])
        for column in table.columns[:_MOST_CELLS]
    ]


def row_page(table: Table, row: int, remark: str = "") -> str:
    return render("inspector/row.html", row=row, cells=cells_of(table, row), remark=remark)


def column_page(chosen: Column, sample: Sample | None) -> str:
    """It reads the whole column, so call it from a worker."""
    facts, levels = [("Missing", f"{chosen.missing:,} of {len(chosen.cells):,}")], []
    if chosen.numbers is not None and len(known := chosen.numbers[np.isfinite(chosen.numbers)]):
        measures = (
            ("Mean", known.mean()),
            ("Deviation", known.std()),
            ("Least", known.min()),
            ("Most", known.max()),
        )
        facts += [(name, number(value)) for name, value in measures]
    elif chosen.codes is not None:
        counts = np.bincount(chosen.codes + 1)[1:]
        facts.append(("Categories", f"{len(chosen.levels):,}"))
        levels = [
            (chosen.levels[i], percent(counts[i] / counts.sum())) for i in np.argsort(-counts)[:12]
        ]
    return render(
        "inspector/column.html",
        column=chosen,
        facts=facts,
        levels=levels,
        credit=sample and sample.credit,
    )


def overview_page(result: Result, by_label: bool, hints: list[str]) -> str:
    return render("inspector/overview.html", result=result, by_label=by_label, hints=hints)


def name_column(table: Table) -> Column | None:
    """The column that says which row is which, if it does so in words."""
    return next(
        (each for each in table.columns if each.role == "id" and each.kind != "number"), None
    )
