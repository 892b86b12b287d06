"""Writing tables as comma-separated UTF-8 that is safe to open in a spreadsheet."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import polars as pl

from softclust.algorithms.progress import Progress, silent
from softclust.app.data.spellings import NUMBER
from softclust.app.data.table import Table, name_key
from softclust.app.files import atomic_write

Values = np.ndarray | pl.Series | Sequence

_BLOCK_CELLS = 500_000  # written between two reports of progress


def write_csv(
    table: Table,
    added: Mapping[str, Values],
    path: Path,
    replaced: Mapping[str, pl.Series] | None = None,
    progress: Progress = silent,
) -> None:
    """Write every row of the table with its own columns, or those `replaced`, then the `added`."""
    columns = {each.name: (replaced or {}).get(each.name, each.cells) for each in table.columns}
    taken = set(map(name_key, columns))
    extra = {}
    for name, values in added.items():
        free, suffix = name, 1
        while name_key(free) in taken:
            suffix += 1
            free = f"{name}_{suffix}"
        taken.add(name_key(free))
        extra[free] = values
    write_records({**columns, **extra}, path, table.path, progress=progress)


def write_records(
    columns: Mapping[str, Values], path: Path, *inputs: Path | None, progress: Progress = silent
) -> None:
    """Write columns of equal length, atomically and never over one of the `inputs`."""
    series = [_series(str(index), values) for index, values in enumerate(columns.values())]
    frame = pl.DataFrame(series)
    names = _guarded(pl.Series(list(columns), dtype=pl.String))
    step = max(100, _BLOCK_CELLS // max(frame.width, 1))
    with atomic_write(Path(path), *inputs) as temporary, temporary.open("wb") as file:
        names.to_frame().transpose().write_csv(file, include_header=False)
        for start in range(0, frame.height, step):
            progress("Writing", start / frame.height)
            block = pl.DataFrame([_guarded(column) for column in frame.slice(start, step)])
            block.write_csv(file, include_header=False)


def _series(name: str, values: Values) -> pl.Series:
    if isinstance(values, np.ndarray) and values.dtype == object:
        values = [None if value != value else value for value in values.tolist()]
    series = pl.Series(name, values, strict=False)
    if series.dtype.is_float():
        return series.fill_nan(None)
    return series.cast(pl.String) if series.dtype in (pl.Categorical, pl.Enum) else series


def _guarded(cells: pl.Series) -> pl.Series:
    """Put an apostrophe before text that a spreadsheet would run. Signed numbers are not run."""
    if cells.dtype != pl.String:
        return cells
    rows = cells.str.contains(r"^\s*[=+@-]").arg_true()
    suspects = cells.gather(rows)
    rows = rows.filter(~suspects.cast(pl.Float64, strict=False).is_finite().fill_null(False))
    if rows.is_empty():
        return cells
    harmless = "|".join([*NUMBER.values(), r"^[+-]+$"])
    rows = rows.filter(~cells.gather(rows).str.strip_chars().str.contains(harmless))
    return cells.clone().scatter(rows, "'" + cells.gather(rows)) if len(rows) else cells
