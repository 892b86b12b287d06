"""Deciding which columns enter a fit, and saying why the others do not."""

import re
from dataclasses import replace

import numpy as np

from softclust.app.data.categories import parse_categories
from softclust.app.data.table import Column, Role, name_key

CHOSEN = "chosen by you"

_LABEL_NAMES = {"class", "label", "target", "species"}
_ID_WORDS = {"id", "uuid", "guid", "zip", "zipcode", "postcode", "phone", "isbn", "ssn", "sku"}
_POSTAL = {
    "postal code",
    "post code",
    "code postal",
    "código postal",
    "codigo postal",
    "plz",
    "postleitzahl",
}
_FEW_CODES = 100  # so few, under a name such as store_id, are groups worth clustering by
_SERIAL_WORDS = {"no", "nr", "num", "number", "index", "idx", "row", "key", "code", "serial", "obs"}
_THINGS = re.compile(
    "account|case|client|customer|employee|invoice|item|member|order|participant|patient|person"
    "|record|respondent|sample|student|subject|ticket|user"
)
_MEASURES = re.compile("[xyz]|age|dose|depth|distance|height|length|size|temperature|weight")
_UNNAMED = re.compile(r"column 1|unnamed: \d+|#|no\.?|rownames|\.\.\.1")


def words_of(name: str) -> list[str]:
    """The words of customer_id, customerID and “Customer ID” alike."""
    return re.findall(r"[^\W_]+", name_key(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))


def with_role(column: Column, role: Role, reason: str) -> Column:
    if role == "label" and column.codes is None:
        cells = column.cells
        if column.numbers is not None and column.missing:
            cells = cells.clone().scatter(np.flatnonzero(np.isnan(column.numbers)), None)
        found = parse_categories(cells)
        column = replace(column, codes=found.codes, levels=tuple(found.levels.to_list()))
    if (role, reason) == (column.role, column.reason):
        return column
    return replace(column, role=role, reason=reason)


def is_label_name(name: str) -> bool:
    return name_key(name) in _LABEL_NAMES


def natural_role(column: Column, first: bool, headed: bool) -> tuple[Role, str]:
    """The role and reason of a column that is not the label."""
    rows = len(column.cells)
    if column.missing == rows:
        return "ignored", "no values"
    if column.kind == "date":
        return "ignored", "dates"
    if column.kind == "text":
        sample = column.cells.drop_nulls().head(200).cast(str)
        if np.median(sample.str.count_matches(r"\S+").to_numpy()) > 3:
            return "ignored", "free text"
        return "id", "most values are distinct"
    if column.numbers is None:
        if len(column.levels) > _FEW_CODES and headed and _is_id_name(words_of(column.name)):
            return "id", "named as an identifier"
        # A tick or a blank is information, but not to engines that skip missing values.
        return ("ignored", "constant") if len(column.levels) == 1 else ("feature", "")
    values = column.numbers[~np.isnan(column.numbers)] if column.missing else column.numbers
    if values[0] == values[-1] and values.min() == values.max() and not column.fault:
        return "ignored", "constant"
    if all((np.floor(part) == part).all() for part in (values[:16], values)):
        reason = _why_identifier(column.name if headed else "", values, first)
        if reason:
            return "id", reason
    return "feature", ""


def _is_id_name(words: list[str]) -> bool:
    is_postal = " ".join(words[-2:]) in _POSTAL or " ".join(words[-1:]) in _POSTAL
    return is_postal or (bool(words) and (words[-1] in _ID_WORDS or words[0] in ("id", "zip")))


def _why_identifier(name: str, values: np.ndarray, first: bool) -> str:
    """Why whole numbers only name their rows; "" if they may measure something."""
    words = words_of(name)
    rows, low = len(values), values.min()
    serial = bool(words) and words[-1] in _SERIAL_WORDS
    thing = bool(words) and bool(_THINGS.fullmatch(words[0]))
    named = _is_id_name(words) or (thing and serial and len(words) == 2)
    hinted = serial or (thing and len(words) == 1) or bool(_UNNAMED.fullmatch(name_key(name)))
    if values.max() == low + rows - 1 and _distinct(values):
        # A few consecutive values may well be ages or doses; many in a row are not.
        in_order = bool((np.diff(values) == 1).all())
        enough = (10 if first else 30) if low in (0, 1) and in_order else (100 if first else 200)
        measure = any(map(_MEASURES.fullmatch, words))
        if named or hinted or (rows >= enough and (in_order or first) and not measure):
            return "running number"
    if named:
        return "named as an identifier"
    # “Body mass index” is a measurement, so a hint needs the first place too.
    if hinted and first and len(words) <= 2 and _distinct(values):
        return "a distinct number on each row"
    return ""


def _distinct(values: np.ndarray) -> bool:
    return bool(np.diff(np.sort(values)).all())
