"""What sets each cluster apart, in the file's units. Missing cells do not count."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from softclust.algorithms.progress import Progress, silent
from softclust.app.data.table import Column
from softclust.app.results.agreement import contingency
from softclust.app.results.result import Examples, Result
from softclust.app.wording import number, percent

_NOTABLE = 0.3  # an effect size worth a mention
_RARE = 0.01  # a category with a smaller share of every cluster describes none
_CLAUSES = 3
_SHOWN_LEVELS = 5
_SHOWN_TRAITS = 60


class Trait(NamedTuple):
    """A numeric column's mean, or one category's share."""

    column: str
    level: str | None
    overall: float
    values: np.ndarray  # for each cluster
    effects: np.ndarray  # Cohen's d for a mean and his h for a share, against the whole table

    @property
    def name(self) -> str:
        return self.column if self.level is None else f"{self.column} = {self.level}"

    def spelled(self, value: float) -> str:
        return number(value) if self.level is None else percent(value)

    def clause(self, cluster: int) -> str:
        value = self.values[cluster]
        if self.level is None:
            word = "high" if value > self.overall else "low"
        else:
            word = "all" if value == 1 else "mostly" if value > 0.5 else "often"
        return f"{word} {self.name} ({self.spelled(value)} against {self.spelled(self.overall)})"


@dataclass(frozen=True)
class Profiles:
    traits: list[Trait]  # in the table's order; on wide tables, only the strongest
    sentences: list[str]
    examples: list[Examples]


def profiles_of(result: Result, progress: Progress = silent) -> Profiles:
    traits = traits_of(result, progress)
    sentences = describe(result, traits)
    strongest = np.argsort([-np.abs(trait.effects).max() for trait in traits])[:_SHOWN_TRAITS]
    return Profiles([traits[i] for i in sorted(strongest)], sentences, result.examples())


def traits_of(result: Result, progress: Progress = silent) -> list[Trait]:
    columns = [column for column in result.table.features if column.missing < result.table.rows]
    traits = []
    for index, column in enumerate(columns):
        progress("Profiling", index / len(columns))
        with np.errstate(invalid="ignore", divide="ignore"):  # an empty cluster has no mean
            traits += (_mean if column.kind == "number" else _shares)(column, result)
    return traits


def describe(result: Result, traits: list[Trait]) -> list[str]:
    """A sentence for each cluster."""
    # An absent category says less than the one that is there instead.
    strengths = np.array([np.abs(t.effects) if t.level is None else t.effects for t in traits])
    strengths = strengths.reshape(len(traits), result.count)  # there may be none
    sentences = []
    for cluster in range(result.count):
        clauses: dict[str, str] = {}
        for index in np.argsort(-strengths[:, cluster], kind="stable"):
            if strengths[index, cluster] < _NOTABLE or len(clauses) == _CLAUSES:
                break
            clauses.setdefault(traits[index].column, traits[index].clause(cluster))
        text = "; ".join(clauses.values()) or "close to the whole table on every column"
        sentences.append(f"{text[0].upper()}{text[1:]}." if result.sizes[cluster] else "No rows.")
    return sentences


def _mean(column: Column, result: Result) -> list[Trait]:
    assert column.numbers is not None
    values, labels = column.numbers, result.labels + 1
    if column.missing:
        values, labels = values[np.isfinite(values)], labels[np.isfinite(values)]
    sums = np.bincount(labels, values, result.count + 1)
    means = (sums / np.bincount(labels, minlength=result.count + 1))[1:]
    overall = float(sums.sum() / len(values))
    effects = np.nan_to_num((means - overall) / (values.std() or np.inf))
    return [Trait(column.name, None, overall, means, effects)]


def _shares(column: Column, result: Result) -> list[Trait]:
    assert column.codes is not None
    counts = contingency(result.labels + 1, column.codes, result.count + 1, len(column.levels))
    overall = counts.sum(axis=0) / counts.sum()
    shares = (counts / counts.sum(axis=1, keepdims=True))[1:]
    effects = np.nan_to_num(2 * (np.arcsin(np.sqrt(shares)) - np.arcsin(np.sqrt(overall))))
    telling = {*np.argsort(-overall, kind="stable")[:_SHOWN_LEVELS], *effects.argmax(axis=1)}
    telling = {level for level in telling if np.nan_to_num(shares[:, level]).max() >= _RARE}
    return [
        Trait(column.name, column.levels[i], overall[i], shares[:, i], effects[:, i])
        for i in sorted(telling)
    ]
