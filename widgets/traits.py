"""Fitting a concept's traits, such as “age ↑68.5” and “odor: foul”, into a given width."""

import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics

_TRAIT = re.compile(r"(?P<name>.+?)(?:(?P<arrow> [↑↓])\S+|(?P<level>: .+))", re.S)
_SHORTEST_NAME = "nnn…"


def fitted(texts: list[str], metrics: QFontMetrics, room: int) -> str:
    """As much as fits. A number gives way before its name, and a name before its category."""
    for text in ", ".join(texts), texts[0]:
        if metrics.horizontalAdvance(text) <= room:
            return text
    if found := _TRAIT.fullmatch(texts[0]):
        ending = found["arrow"] or found["level"]
        if (left := room - metrics.horizontalAdvance(ending)) >= metrics.horizontalAdvance(
            _SHORTEST_NAME
        ):
            return metrics.elidedText(found["name"], Qt.TextElideMode.ElideMiddle, left) + ending
        return shortened("…" + ending, metrics, room)
    return shortened(texts[0], metrics, room)


def shortened(text: str, metrics: QFontMetrics, room: int) -> str:
    """Cut off the end, but never inside a number: a part of one would read as another."""
    kept = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room)
    return kept if kept == text else re.sub(r"[-\d.,]+…$", "…", kept)
