"""What a study measured, and the figures that follow from each cell."""

import statistics
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from softclust.app.scaling.plan import ALGORITHMS, Algorithm

TASK_NAMES = {
    "iteration": "Iteration",
    "insertion": "Insertion",
    "prediction": "Prediction",
    "orders": "Independent orders",
}


class Series(NamedTuple):
    """What the cells of one set of plots have in common."""

    task: str
    mode: str  # "threads" or "ranks"
    clusters: int
    features: int


@dataclass(frozen=True)
class Cell:
    series: Series
    base_size: int  # the rows of the one-worker cell that it is compared with
    size: int
    workers: int
    samples: tuple[float, ...]  # seconds, one for each repeat
    passes: int  # over the rows, in that time: the number of independent orders, or 1
    operations: float  # counted, in that time
    agrees: bool  # with one worker's result on the same rows
    cores: int  # that the workers had between them
    core_peak: float  # operations a second that one core reached

    @cached_property
    def seconds(self) -> float:
        return statistics.median(self.samples)

    @property
    def spread(self) -> float:
        """Half the range of the repeats, as a share of their median."""
        return (max(self.samples) - min(self.samples)) / 2 / self.seconds

    @property
    def oversubscribed(self) -> bool:
        return self.workers > self.cores

    @property
    def rows_per_second(self) -> float:
        return self.size * self.passes / self.seconds

    @property
    def operations_per_second(self) -> float:
        return self.operations / self.seconds

    @property
    def share_of_peak(self) -> float:
        return self.operations_per_second / (self.core_peak * min(self.workers, self.cores))


@dataclass(frozen=True)
class Study:
    algorithm: Algorithm
    weak: bool
    data: str
    processor: str
    system: str
    versions: str
    date: str
    planned_cells: int
    cells: tuple[Cell, ...] = ()

    @property
    def title(self) -> str:
        return f"{'Weak' if self.weak else 'Strong'} scaling of {ALGORITHMS[self.algorithm]}"

    @property
    def subject(self) -> str:
        return self.title[0].lower() + self.title[1:]

    def differences_from(self, other: "Study") -> list[str]:
        """What makes this study's times unlike the other's, on any machine."""
        found = [f"{self.data} data"] * (self.data != other.data)
        for field in "clusters", "features":
            own, theirs = (
                sorted({getattr(each, field) for each in study.by_series})
                for study in (self, other)
            )
            if not set(theirs) <= set(own):
                found.append(f"{' or '.join(map(str, own))} {field}")
        return found

    @cached_property
    def by_series(self) -> dict[Series, list[Cell]]:
        found: dict[Series, list[Cell]] = {}
        for cell in self.cells:
            found.setdefault(cell.series, []).append(cell)
        return {
            series: sorted(cells, key=lambda cell: (cell.base_size, cell.workers))
            for series, cells in found.items()
        }

    @cached_property
    def baselines(self) -> dict[tuple[Series, int], Cell]:
        return {(cell.series, cell.base_size): cell for cell in self.cells if cell.workers == 1}

    def speedup(self, cell: Cell) -> float:
        """T₁ / T_p. In weak scaling the work grew p times, so the ratio is scaled by p."""
        ratio = self.baselines[cell.series, cell.base_size].seconds / cell.seconds
        return ratio * cell.workers if self.weak else ratio

    def efficiency(self, cell: Cell) -> float:
        return self.speedup(cell) / cell.workers

    def karp_flatt(self, cell: Cell) -> float | None:
        """The serial fraction that would explain this one cell: (1/S − 1/p) / (1 − 1/p)."""
        if cell.workers == 1:
            return None
        return (1 / self.speedup(cell) - 1 / cell.workers) / (1 - 1 / cell.workers)

    def name_of(self, series: Series) -> str:
        """The series' task and workers, and whatever else sets it apart in this study."""
        parts = [f"{TASK_NAMES[series.task]} on {series.mode}"]
        for field in "clusters", "features":
            if len({getattr(each, field) for each in self.by_series}) > 1:
                parts.append(f"{getattr(series, field):,} {field}")
        return ", ".join(parts)

    def counterpart(self, series: Series) -> Series | None:
        """This study's closest match for another study's series."""
        alike = [each for each in self.by_series if each.task == series.task]
        return max(
            alike,
            key=lambda each: (each[2:] == series[2:], each.mode == series.mode),
            default=None,
        )
