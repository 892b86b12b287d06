"""Telling the notes and totals under a table from its last rows of data."""

import re

import numpy as np
import polars as pl

from softclust.app.data.edges import Edge, Row, edge_size, is_present, is_word
from softclust.app.data.numbers import Marks, parse_numbers
from softclust.app.data.spellings import is_number

_TOTAL = (
    r"(?i)^(?:(?:grand |sub-?)?totals?(?: \(.*\)| g[eé]n[eé]ral)?|sum|(?:gesamt)?summe"
    r"|(?:ins)?gesamt|totale|totaal|итого|всего|合计|合計|average|mean|moyenne|mittelwert) ?:?$"
)
_SOURCE = re.compile(r"(?i)(sources?|notes?|quelle|источник):")
_NOTE = re.compile(r"(?i)[#*©†(`]|(source|notes?|end of|generated|exported)\b|.*: |(\S+ ){4}")
_EXACT, _NEAR = 1e-4, 0.05
_MOST_SUMMED = 20  # columns


def find_footer(cells: pl.DataFrame, lines: np.ndarray, rows: np.ndarray, head: Edge) -> list[Row]:
    """Those of the last `rows` that are not data."""
    tail = Edge(cells, lines, rows[-edge_size(cells.width) :])
    tail.numeric, tail.typical = head.numeric, max(head.typical, tail.typical)
    gaps = np.flatnonzero(np.diff([row.line for row in tail.rows]) > 1)
    # Gaps between all rows come from doubled line ends, and set nothing apart.
    apart = gaps[0] + 1 if 0 < len(gaps) <= min(3, len(tail.rows) // 2) else len(tail.rows)
    end = len(tail.rows)
    while end > 1:
        row = tail.rows[end - 1]
        so_far = rows[: len(rows) - len(tail.rows) + end]
        if not (_is_note(tail, row, end > apart) or _is_total(tail, row, cells, so_far)):
            break
        end -= 1
    return tail.rows[end:]


def _is_note(tail: Edge, row: Row, apart: bool) -> bool:
    filled = row.filled
    if not filled or filled[0].startswith("```"):
        return True
    if not is_word(filled[0]) or not is_present(filled[0]) or tail.recurring(row):
        return False
    words, values = tail.split(row)
    # Where the first column holds sentences, one more is no note.
    prose = sum(bool(_NOTE.match(other.cells[0])) for other in tail.rows) > len(tail.rows) / 2
    worded = not prose and bool(_NOTE.match(filled[0]) or filled[0].endswith(":"))
    if worded and _SOURCE.match(filled[0]):
        return True
    if len(filled) >= tail.typical:
        return apart and worded and not values
    if len(filled) == 1:
        return apart or worded or (bool(words) and filled[0] == row.cells[0])
    return worded and (apart or not values)


def _is_total(tail: Edge, row: Row, cells: pl.DataFrame, rows: np.ndarray) -> bool:
    """Whether a row says that it is a total, or its numbers are the sums of those above."""
    words = [cell for cell in row.filled if is_present(cell) and is_word(cell)]
    if tail.recurring(row):
        return False
    columns = [index for index in tail.numeric if is_number(row.cells[index])]
    if len(words) == 1 and re.match(_TOTAL, words[0]):
        return bool(columns) or len(row.filled) < tail.typical
    full = len(row.filled) >= tail.typical
    towering = [index for index in columns[:_MOST_SUMMED] if _towers(row, tail, index)]
    # No chance puts a value far above its neighbours and on their sum. Rows left out since the sum
    # was taken can spoil it a little, so several near misses count too.
    misses = [_miss(cells, rows, index) for index in towering]
    if any(miss < _EXACT for miss in misses) or sum(miss < _NEAR for miss in misses) > 1:
        return True
    if len(rows) < (10 if full and words else 5) or len(columns) < (2 if full else 1):
        return False
    return all(_miss(cells, rows, index) < _EXACT for index in columns)


def _towers(row: Row, tail: Edge, index: int) -> bool:
    """Whether a row's number is ten times any just above it."""
    texts = [other.cells[index] for other in tail.rows if other.line <= row.line]
    sizes = np.nan_to_num(np.abs(parse_numbers(pl.Series(texts, dtype=pl.String), Marks()).values))
    return bool(0 < sizes[:-1].max() < sizes[-1] / 10)


def _miss(cells: pl.DataFrame, rows: np.ndarray, index: int) -> float:
    """How far the last of the `rows` is from the sum of the others, as a share of it."""
    numbers = parse_numbers(cells.to_series(index).gather(rows), Marks()).values
    if np.count_nonzero(numbers[:-1] > 0) < 4:  # a sum such as 1 + 0 + 0 = 1 can be chance
        return np.inf
    with np.errstate(all="ignore"):
        return float(abs(numbers[-1] / np.nansum(numbers[:-1]) - 1))
