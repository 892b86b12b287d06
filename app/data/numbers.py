"""A column of cells read as numbers."""

import re
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from softclust.app.data.spellings import (
    MISSING_NUMBER,
    NUMBER,
    SHORT_COLUMN,
    TWO_WAY,
    UNIT,
    any_cell,
    tidy,
    tidy_cell,
)

_POINT_GROUPS = r"^[+-]?[1-9][0-9]{0,2}\.[0-9]{3}$"
_NOT_A_GROUP = r"^-?0\.|[0-9]{4}"
_WHOLE_OR_GROUPED = r"^[+-]?(?:[0-9]{1,3}|[1-9][0-9]{0,2}\.[0-9]{3})$"
_PROVES_POINT, _PROVES_COMMA = (
    re.compile(rf" *[+-]?(?![1-9][0-9]{{0,2}}[{mark}][0-9]{{3}} *$)[0-9]*[{mark}][0-9]+ *")
    for mark in ".,"
)
_SYMBOLS = {"EUR": "€", "USD": "$", "GBP": "£", "JPY": "¥", "INR": "₹"}
_MISSING = sorted(MISSING_NUMBER)


@dataclass(frozen=True)
class Marks:
    """What is known of the decimal mark before a column is read."""

    forced: str | None = None  # the user's choice
    likely: str | None = None  # for 1,250 or 1.250, when no other cell of the column tells
    typed: bool = False  # the source stores numbers as such, so 1.250 is never in doubt


@dataclass(frozen=True)
class Numbers:
    values: np.ndarray  # NaN where missing or stray
    strays: np.ndarray = field(default_factory=lambda: np.empty(0, np.intp))  # rows with words
    mark: str | None = None  # the decimal mark, if some cell proves it
    doubt: int | None = None  # a row that reads two ways, if no cell settles which
    units: tuple[str, ...] = ()


def parse_numbers(cells: pl.Series, marks: Marks) -> Numbers:
    """Read every cell that is a number in some usual spelling."""
    if cells.dtype != pl.String:
        if cells.dtype.is_numeric():
            return Numbers(cells.cast(pl.Float64).to_numpy())
        cells = cells.cast(pl.String)
    # Most columns are plain numbers in one spelling, which a cast reads ten times faster.
    first = list(filter(None, cells.head(8).to_list()))
    if any(cell != cell.strip() for cell in first):
        cells = cells.str.strip_chars()
    if marks.forced != "." and any(map(_PROVES_COMMA.fullmatch, first)):
        if not any_cell(cells, r"\."):
            plain = _with_points(cells).cast(pl.Float64, strict=False)
            if _all_read(cells, plain):
                return Numbers(plain.to_numpy(), mark=",")
    elif marks.forced != "," or marks.typed:
        plain = cells.cast(pl.Float64, strict=False)
        settled = marks.typed or marks.forced or any(map(_PROVES_POINT.fullmatch, first))
        if _all_read(cells, plain) and (settled or not _may_be_grouped(cells, plain)):
            return Numbers(plain.to_numpy())
    return _parse_spelled(tidy(cells), marks)


def unit_of(cells: pl.Series) -> str | None:
    """The unit or currency that a column's first numbers are written with."""
    units = parse_numbers(cells.head(20), Marks()).units
    return _SYMBOLS.get(units[0], units[0]) if units else None


def has_fractions(values: np.ndarray) -> bool:
    return bool((np.floor(values) < values).any())


def _with_points(cells: pl.Series) -> pl.Series:
    if len(cells) <= SHORT_COLUMN:
        return pl.Series(
            [cell and cell.replace(",", ".") for cell in cells.to_list()], dtype=pl.String
        )
    return cells.str.replace(",", ".", literal=True)


def _all_read(cells: pl.Series, plain: pl.Series) -> bool:
    """Whether a cast left nothing but missing markers."""
    if plain.null_count() == cells.null_count():
        return True
    if len(cells) <= SHORT_COLUMN:
        pairs = zip(cells.to_list(), plain.to_list(), strict=True)
        return all(
            tidy_cell(cell).lower() in MISSING_NUMBER for cell, read in pairs if read is None
        )
    others = cells.filter(plain.is_null()).drop_nulls()
    return _missing(others.head(20)).all() and _missing(others.unique()).all()


def _missing(cells: pl.Series) -> pl.Series:
    return tidy(cells).str.to_lowercase().is_in(_MISSING)


def _may_be_grouped(cells: pl.Series, plain: pl.Series) -> bool:
    """Whether every point in the column could be a thousands mark."""
    if not any_cell(cells, r"\.") or any_cell(cells, _NOT_A_GROUP):
        return False
    return cells.filter(plain.is_not_nan()).str.contains(_WHOLE_OR_GROUPED).all()


def _parse_spelled(cells: pl.Series, marks: Marks) -> Numbers:
    fits = {mark: cells.str.contains(NUMBER[mark]).fill_null(False) for mark in ".,"}
    # A stored 1.234 is no thousand, unless the column is text that groups with points.
    if marks.typed and not cells.str.contains(r"\.[0-9]{3},|\.[0-9]{2}0$").any():
        fits[","] &= ~cells.str.contains(_POINT_GROUPS).fill_null(False)
    proofs = {".": (fits["."] & ~fits[","]).sum(), ",": (fits[","] & ~fits["."]).sum()}
    proven = max(proofs, key=lambda mark: proofs[mark]) if any(proofs.values()) else None
    mark = marks.forced or proven or marks.likely or "."
    other = "," if mark == "." else "."

    values = _values(cells, fits[mark], mark)
    if proofs[other] and (not marks.forced or (marks.typed and other == ".")):
        values = values.fill_null(_values(cells, fits[other], other))
    strays = np.empty(0, np.intp)
    if values.null_count() > cells.null_count():
        infinite = cells.str.contains(r"(?i)^[+-]?(?:inf|infinity|∞)$")
        values = values.scatter(infinite.arg_true(), np.inf)
        unread = (values.is_null() & cells.is_not_null()).arg_true()
        strays = unread.filter(~_missing(cells.gather(unread))).to_numpy()

    doubt = None
    if not marks.forced and not (proven and not proofs[other]):
        two_way = (fits["."] & fits[","] & cells.str.contains(TWO_WAY)).arg_true()
        doubt = int(two_way[0]) if len(two_way) else None
    with_units = cells.filter(values.is_finite() & cells.str.contains(r"[^0-9.,eE+ -]"))
    units = with_units.str.extract(f"({UNIT})[^a-zA-Z]*$").drop_nulls().unique().sort()
    return Numbers(values.to_numpy(), strays, proven, doubt, tuple(units))


def _values(cells: pl.Series, fits: pl.Series, mark: str) -> pl.Series:
    """The cells that fit the decimal mark as numbers, and null for the rest."""
    digits = cells.str.replace_all("," if mark == "." else ".", "", literal=True)
    if mark == ",":
        digits = digits.str.replace(",", ".", literal=True)
    values = digits.cast(pl.Float64, strict=False)
    adorned = (fits & values.is_null()).arg_true()
    if len(adorned):
        rest = digits.gather(adorned).str.replace_all(f"{UNIT}|[ '’]|kr|руб", "")
        negative = rest.str.contains(r"^[(−–-]|-$").cast(pl.Float64)
        size = rest.str.strip_chars("()+−–-").cast(pl.Float64, strict=False)
        values = values.scatter(adorned, size * (1 - 2 * negative))
    return values.scatter((~fits).arg_true(), None)
