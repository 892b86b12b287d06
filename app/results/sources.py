"""What FILE can be: a table, a sample, or the table inside a workspace."""

from pathlib import Path
from typing import Any

from softclust.algorithms.errors import InputError
from softclust.algorithms.progress import Progress, silent
from softclust.app.data.numbers import has_fractions, unit_of
from softclust.app.data.read import read_table, retype
from softclust.app.data.samples import load_sample
from softclust.app.data.table import Column, ReadOptions, Table, quoted
from softclust.app.results.workspace import is_workspace, open_workspace

SAMPLE = "sample:"


def load_table(source: str | Path, progress: Progress = silent, **reading: Any) -> Table:
    """Read a file or `sample:NAME`. `reading` takes the fields of `ReadOptions`."""
    return _load(source, ReadOptions(**reading), progress, None)


def _load(
    source: str | Path, options: ReadOptions, progress: Progress, usual_decimal: str | None
) -> Table:
    path = Path(source)
    if str(source).startswith(SAMPLE):
        table = load_sample(str(source).removeprefix(SAMPLE))
    elif is_workspace(path):
        table = open_workspace(path, progress).table
    else:
        return read_table(path, options, progress, usual_decimal)
    return retype(table, options.kinds, options.roles)


def file_of(source: str | None) -> Path | None:
    return None if source is None or source.startswith(SAMPLE) else Path(source)


def load_for_model(
    source: str | Path, fitted_on: Table, progress: Progress = silent, **reading: Any
) -> Table:
    """Read a later file like the one a model was fitted on: its decimal mark, and its label."""
    reading["decimal"] = reading.get("decimal") or fitted_on.options.decimal
    table = _load(source, ReadOptions(**reading), progress, _proven_decimal(fitted_on))
    for before in fitted_on.features:
        if before.kind == "number" and (now := table.find(before.name)):
            _require_same_unit(before, now)
    if fitted_on.label and not table.label and table.find(fitted_on.label.name):
        return retype(table, roles={fitted_on.label.name: "label"})
    return table


def _require_same_unit(before: Column, now: Column) -> None:
    if (old := unit_of(before.cells)) and (new := unit_of(now.cells)) and old != new:
        raise InputError(
            f"{quoted(now.name)} is in {new}, but the model was fitted on {old}. "
            f"Convert the column to {old}."
        )


def _proven_decimal(table: Table) -> str | None:
    """None if no number was written with one."""
    if table.reading.separator is None:  # the format stores numbers, not their spelling
        return None
    numbers = (each.numbers for each in table.features if each.numbers is not None)
    is_proven = table.reading.decimal == "," or any(map(has_fractions, numbers))
    return table.reading.decimal if is_proven else None
