"""How a tab is showing its run, so that a film can show it the same way."""

from typing import NamedTuple


class Look(NamedTuple):
    by_label: bool = False
    columns: tuple[int, int] | None = None  # FCM's axes; None for the principal ones
    field: bool = False
    halves: bool = False
    as_icicle: bool = False
