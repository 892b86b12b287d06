"""What every algorithm's result offers to the views, the exports and the workspace."""

import copy
import itertools
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import polars as pl

from softclust.algorithms.progress import Progress, silent
from softclust.app.data.export import Values
from softclust.app.data.read import retype
from softclust.app.data.table import Role, Table, counted, quoted
from softclust.app.results.agreement import adjusted_rand_index, contingency

Arrays = Mapping[str, np.ndarray]
EXAMPLES = 3
_MOST_MATCHED = 100  # clusters; nobody follows more by their colours


class Examples(NamedTuple):
    """Rows of the table, the most telling first."""

    typical: list[int]
    borderline: list[int]
    outliers: list[int]


@dataclass(frozen=True, eq=False, kw_only=True)
class Result(ABC):
    """Immutable, so that the window and the worker can share it."""

    algorithm: ClassVar[str]  # as on the command line
    title: ClassVar[str]
    varied_by_seed: ClassVar[str]

    table: Table
    labels: np.ndarray  # for each row of the table, from 0; -1 for rows that were left out
    count: int
    warnings: tuple[str, ...]
    edited_names: Mapping[int, str] = field(default_factory=dict)
    kept_hues: tuple[int, ...] = ()  # from `with_hues_of`

    @property
    def hues(self) -> tuple[int, ...]:
        """Each cluster's place in the palette."""
        return self.kept_hues or tuple(range(self.count))

    def row_hues(self, by_label: bool = False) -> np.ndarray:
        if by_label and self.table.label and self.table.label.codes is not None:
            return self.table.label.codes
        return np.array([*self.hues, -1], np.int32)[self.labels]

    @property
    def names(self) -> list[str]:
        return [self.edited_names.get(i, f"Cluster {i + 1}") for i in range(self.count)]

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.labels + 1, minlength=self.count + 1)[1:]

    @cached_property
    def ari(self) -> float | None:
        """Agreement with the label column, over the rows that have both."""
        label = self.table.label
        if label is None or label.codes is None:
            return None
        return adjusted_rand_index(self.labels, label.codes)

    def renamed(self, cluster: int, name: str) -> Self:
        names = {**self.edited_names, cluster: " ".join(name.split())}
        twin = copy.copy(self)  # unlike `replace`, it keeps the cached properties
        vars(twin)["edited_names"] = {i: text for i, text in names.items() if text}
        return twin

    def with_names_of(self, earlier: "Result") -> Self:
        """Hand each edited name to the cluster that has mostly the same rows, if there is one."""
        shared = contingency(earlier.labels, self.labels, earlier.count, self.count)
        names = {}
        for old, name in earlier.edited_names.items():
            new = int(shared[old].argmax())
            if 2 * shared[old, new] > max(earlier.sizes[old], self.sizes[new]):
                names[new] = name
        return replace(self, edited_names=names)

    def with_hues_of(self, earlier: "Result") -> Self:
        """Hand each colour to the cluster that shares most rows with its earlier owner."""
        if max(self.count, earlier.count) > _MOST_MATCHED:
            return self
        rows = slice(min(len(earlier.labels), len(self.labels)))  # painting adds rows at the end
        shared = contingency(earlier.labels[rows], self.labels[rows], earlier.count, self.count)
        hues = {}
        while shared.any():
            old, new = divmod(int(shared.argmax()), self.count)
            hues[new] = earlier.hues[old]
            shared[old, :] = shared[:, new] = 0
        free = (hue for hue in itertools.count() if hue not in hues.values())
        kept = tuple(hues[new] if new in hues else next(free) for new in range(self.count))
        return replace(self, kept_hues=kept)

    def headline(self) -> str:
        counts = self.table.rows, len(self.feature_names), self.count
        sizes = ", ".join(map(counted, counts, ("row", "feature", "cluster")))
        return f"{self.title} on {self.table.name}: {sizes}"

    def all_facts(self) -> dict[str, str]:
        if self.ari is None or self.table.label is None:
            return self.facts()
        score = f"{self.ari:.3f} against {quoted(self.table.label.name)}"
        return self.facts() | {"Adjusted Rand index": score}

    def summary(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {
            "rows": self.table.rows,
            "features": list(self.feature_names),
            "sizes": self.sizes.tolist(),
            "names": self.names,
            **self._own_summary(),
            **({} if self.ari is None else {"ari": self.ari}),
            "warnings": [*self.table.warnings, *self.warnings],
        }

    def added_columns(self, progress: Progress = silent) -> dict[str, Values]:
        """What an export puts after the table's own columns."""
        clusters = pl.Series(self.labels).replace(-1, None)
        added = {"cluster": clusters + 1, **self._own_columns(progress)}
        if self.edited_names:
            added["cluster_name"] = pl.Series(self.names).gather(clusters)
        return added

    def centre_table(self) -> dict[str, np.ndarray]:
        """Each feature's value at each centre, in the file's units, if there are centres."""
        return {}

    @property
    @abstractmethod
    def feature_names(self) -> tuple[str, ...]: ...

    @abstractmethod
    def facts(self) -> dict[str, str]:
        """The outcome in a few headline figures."""

    @abstractmethod
    def model_key(self) -> tuple[object, ...]:
        """What results share when they differ only in their number of clusters."""

    @abstractmethod
    def step_columns(self) -> dict[str, Values]:
        """The run, step by step, as a table."""

    @abstractmethod
    def options(self) -> dict[str, Any]:
        """The command line's options that repeat this fit."""

    @abstractmethod
    def script(self) -> tuple[str, str]:
        """The names to import from softclust, and Python that repeats this fit on `table`."""

    @abstractmethod
    def examples(self) -> list[Examples]:
        """For each cluster."""

    @abstractmethod
    def applied_to(self, table: Table, progress: Progress = silent) -> Self:
        """Another table's rows in these clusters, with the same preprocessing."""

    @classmethod
    @abstractmethod
    def with_defaults(cls, table: Table, count: int, progress: Progress) -> Self:
        """A fit for `count` clusters, with nothing else chosen."""

    @abstractmethod
    def refitted(self, table: Table, seed_offset: int, progress: Progress) -> "Result":
        """A fresh fit for as many clusters, from another seed."""

    @abstractmethod
    def to_parts(self) -> tuple[dict[str, Any], Arrays]:
        """JSON and arrays for a workspace."""

    @classmethod
    @abstractmethod
    def from_parts(
        cls, table: Table, saved: dict[str, Any], arrays: Arrays, progress: Progress
    ) -> Self:
        """Raises ValueError, KeyError or TypeError for parts that do not fit together."""

    def _as_fitted(self, table: Table) -> Table:
        """A later table with this one's features: a few rows cannot show their kinds and roles."""
        kinds = {
            table.column(each.name).name: each.kind
            for each in self.table.features
            if table.find(each.name)
        }
        roles: dict[str, Role] = {each.name: "ignored" for each in table.features}
        typed = retype(table, kinds, roles | dict.fromkeys(kinds, "feature"))
        return replace(typed, warnings=table.warnings)

    def _own_columns(self, progress: Progress) -> dict[str, Values]:
        return {}

    @abstractmethod
    def _own_summary(self) -> dict[str, Any]: ...


def top_rows(rows: np.ndarray, merit: np.ndarray, where: np.ndarray) -> list[int]:
    """The few `rows` with the highest merit, among those `where` the mask holds."""
    candidates = np.flatnonzero(where)
    return rows[candidates[np.argsort(-merit[candidates], kind="stable")[:EXAMPLES]]].tolist()
