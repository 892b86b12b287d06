"""Fuzzy C-Means on a table."""

from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from softclust.algorithms.fcm.fit import FcmRun, Iterate, fit, starting_at
from softclust.algorithms.fcm.outliers import find_outliers, outlier_fences
from softclust.algorithms.fcm.rows import Assignment, Rows
from softclust.algorithms.fcm.settings import FcmSettings
from softclust.algorithms.fcm.steps import steps
from softclust.algorithms.progress import Progress, silent
from softclust.algorithms.sampling import sample_indices
from softclust.app.data.export import Values
from softclust.app.data.features import NumericFeatures, NumericOptions, NumericRecipe
from softclust.app.data.table import Table, counted, unique_names
from softclust.app.results.memory import require_memory
from softclust.app.results.result import Arrays, Examples, Result, top_rows
from softclust.app.results.sampling import place_of
from softclust.app.wording import number

if TYPE_CHECKING:
    from softclust.algorithms.fcm.validity import Sweep

_BORDERLINE_LEAD = 0.2  # of the top membership over the next
_RUN_ARRAYS = ("history", "objectives", "changes", "mass")


@dataclass(frozen=True, eq=False)
class Prepared:
    """A table as FCM sees it. Fits with other settings share it."""

    table: Table
    recipe: NumericRecipe
    features: NumericFeatures
    rows: Rows

    @classmethod
    def of(
        cls,
        table: Table,
        how: NumericOptions | NumericRecipe,
        threads: int | None = None,
        progress: Progress = silent,
    ) -> Self:
        progress("Preparing columns", 0)
        recipe = how if isinstance(how, NumericRecipe) else NumericRecipe.learn(table, how)
        require_memory(2 * table.rows * len(recipe.fills), "The features")
        progress("Preparing columns", 0.4)
        features = recipe.apply(table)
        progress("Preparing columns", 0.8)
        return cls(table, recipe, features, Rows(features.matrix, threads=threads))

    def table_rows(self, rows: np.ndarray) -> np.ndarray:
        return rows if self.features.kept is None else self.features.kept[rows]

    def matrix_row(self, table_row: int) -> int | None:
        """None for a row that was left out."""
        return table_row if self.features.kept is None else place_of(self.features.kept, table_row)

    def for_every_row(self, values: np.ndarray, gap: float) -> np.ndarray:
        if self.features.kept is None:
            return values
        spread = np.full((self.table.rows, *values.shape[1:]), gap, values.dtype)
        spread[self.features.kept] = values
        return spread


@dataclass(frozen=True, eq=False, kw_only=True)
class FcmResult(Result):
    algorithm = "fcm"
    title = "Fuzzy C-Means"
    varied_by_seed = "seeds"

    prepared: Prepared
    settings: FcmSettings  # given starting centres are in the file's units
    run: FcmRun
    objective: float  # of `table`, which is not the run's once the model is applied to another
    assignment: Assignment
    fences: np.ndarray
    outliers: np.ndarray  # for each row of the table
    sweep: "Sweep | None" = None  # if the number of clusters was chosen by one

    @classmethod
    def fit(
        cls,
        prepared: Prepared,
        settings: FcmSettings,
        progress: Progress = silent,
        iterate: Iterate = steps,
    ) -> Self:
        history = settings.clusters * prepared.rows.features * min(settings.max_iter, 300)
        require_memory(3 * history, "The history of the centres")
        scaled = settings
        if isinstance(settings.start, tuple) and {len(each) for each in settings.start} == {
            prepared.rows.features
        }:
            start = prepared.recipe.from_file_units(np.array(settings.start))
            scaled = starting_at(start, settings)
        run = fit(prepared.rows, scaled, progress, iterate)
        return cls._assembled(prepared, settings, run, None, progress)

    @classmethod
    def with_defaults(cls, table: Table, count: int, progress: Progress) -> Self:
        return cls.fit(
            Prepared.of(table, NumericOptions(), None, progress), FcmSettings(count), progress
        )

    @classmethod
    def _assembled(
        cls,
        prepared: Prepared,
        settings: FcmSettings,
        run: FcmRun,
        fences: np.ndarray | None,
        progress: Progress,
    ) -> Self:
        assignment = prepared.rows.assign(run.centres, run.m, nearest=True, progress=progress)
        if fences is None:
            fences = outlier_fences(assignment, settings.clusters)
        far = find_outliers(prepared.rows.values, run.centres, assignment, fences)
        _excuse_filled(far, prepared, run.centres, fences)
        warnings = [*prepared.features.warnings, *run.problems(settings)]
        if settings.m == "auto" and run.m < 2:
            warnings.append(f"Centres collapse at m = 2 on this table, so m = {run.m:g} was used.")
        return cls(
            table=prepared.table,
            labels=prepared.for_every_row(assignment.labels, -1),
            count=settings.clusters,
            warnings=tuple(warnings),
            prepared=prepared,
            settings=settings,
            run=run,
            objective=run.objective,
            assignment=assignment,
            fences=fences,
            outliers=prepared.for_every_row(far, False),
        )

    def chosen_by(self, sweep: "Sweep") -> Self:
        doubt = () if sweep.structured else (sweep.verdict(),)
        return replace(self, sweep=sweep, warnings=self.warnings + doubt)

    @property
    def feature_names(self) -> tuple[str, ...]:
        return self.prepared.features.names

    @property
    def centres(self) -> np.ndarray:
        """In the file's units."""
        return self.prepared.recipe.to_file_units(self.run.centres)

    def memberships_of(self, matrix_rows: np.ndarray) -> np.ndarray:
        rows = Rows(self.prepared.rows.values[matrix_rows], threads=1)
        return rows.assign(self.run.centres, self.run.m, memberships=True).memberships

    def facts(self) -> dict[str, str]:
        ending = "converged" if self.run.converged else "stopped"
        return {
            "m": f"{self.run.m:g}",
            "Iterations": f"{self.run.iterations}, {ending}",
            "Objective J": number(self.objective),
            "Partition coefficient": f"{self.assignment.partition_coefficient:.3f}",
            "Outliers": counted(int(np.count_nonzero(self.outliers)), "row"),
            **({"Number of clusters": self.sweep.verdict()} if self.sweep else {}),
        }

    def model_key(self) -> tuple[object, ...]:
        settings = self.settings
        return self.prepared, settings.m, settings.seed, settings.starts

    def centre_table(self) -> dict[str, np.ndarray]:
        return dict(zip(self.feature_names, self.centres.T, strict=True))

    def step_columns(self) -> dict[str, Values]:
        steps, clusters, features = self.run.history.shape
        centres = self.prepared.recipe.to_file_units(self.run.history).reshape(-1, features)
        columns = {
            "iteration": np.arange(steps).repeat(clusters),
            "objective": self.run.objectives.repeat(clusters),
            "change": self.run.changes.repeat(clusters),
            "cluster": np.tile(np.arange(1, clusters + 1), steps),
        }
        names = unique_names([*columns, *self.feature_names])
        return dict(zip(names, [*columns.values(), *centres.T], strict=True))

    def options(self) -> dict[str, Any]:
        settings, how = self.settings, self.prepared.recipe.options
        start = settings.start
        if isinstance(start, tuple):
            start = ";".join(",".join(map(repr, centre)) for centre in start)  # type: ignore[assignment]
        chosen = asdict(replace(settings, start="random", m=self.run.m)) | asdict(how)
        return chosen | {"start": start}

    def script(self) -> tuple[str, str]:
        settings, how = self.settings, self.prepared.recipe.options
        init = repr(settings.start)
        if isinstance(settings.start, tuple):
            init = f"recipe.from_file_units({init})"
        return "FuzzyCMeans, NumericOptions, NumericRecipe", (
            f"recipe = NumericRecipe.learn(table, {how!r})\n"
            f"model = FuzzyCMeans(\n    n_clusters={self.count}, m={self.run.m!r}, init={init},\n"
            f"    n_init={settings.starts!r}, stop={settings.stop!r}, tol={settings.tol!r}, "
            f"max_iter={settings.max_iter}, random_state={settings.seed},\n"
            ").fit(recipe.apply(table).matrix)\n"
            "centers = recipe.to_file_units(model.cluster_centers_)\n"
        )

    def examples(self) -> list[Examples]:
        labels, distances = self.assignment.labels, self.assignment.nearest
        rows = self.prepared.table_rows(np.arange(len(labels)))
        far = self.outliers[rows]
        chosen = sample_indices(len(labels), 2_000_000 // self.count)
        ranked = np.sort(self.memberships_of(chosen), axis=1)
        lead = ranked[:, -1] - (ranked[:, -2] if self.count > 1 else 0)
        torn = (lead < _BORDERLINE_LEAD) & ~far[chosen]
        return [
            Examples(
                top_rows(rows, -distances, labels == cluster),
                top_rows(rows[chosen], -lead, torn & (labels[chosen] == cluster)),
                top_rows(rows, distances, far & (labels == cluster)),
            )
            for cluster in range(self.count)
        ]

    def applied_to(self, table: Table, progress: Progress = silent) -> Self:
        prepared = Prepared.of(table, self.prepared.recipe, self.prepared.rows.threads, progress)
        applied = self._assembled(prepared, self.settings, self.run, self.fences, progress)
        objective = prepared.rows.sums(self.run.centres, self.run.m, progress=progress).objective
        return replace(
            applied,
            table=self._as_fitted(table),
            objective=objective,
            edited_names=self.edited_names,
        )

    def refitted(self, table: Table, seed_offset: int, progress: Progress) -> Result:
        given = isinstance(self.settings.start, tuple)
        settings = replace(
            self.settings,
            m=self.run.m,
            start="k-means++" if given else self.settings.start,
            seed=self.settings.seed + seed_offset,
        )
        return self.fit(Prepared.of(table, self.prepared.recipe), settings, progress)

    def to_parts(self) -> tuple[dict[str, Any], Arrays]:
        saved = {
            "recipe": self.prepared.recipe.to_json(),
            "settings": asdict(self.settings),
            "m": self.run.m,
            "converged": self.run.converged,
            "merged": self.run.merged,
        }
        return saved, {name: getattr(self.run, name) for name in _RUN_ARRAYS} | {
            "fences": self.fences
        }

    @classmethod
    def from_parts(
        cls, table: Table, saved: dict[str, Any], arrays: Arrays, progress: Progress
    ) -> Self:
        start = saved["settings"]["start"]
        if not isinstance(start, str):
            start = tuple(tuple(map(float, centre)) for centre in start)
        settings = FcmSettings(**saved["settings"] | {"start": start})
        history, objectives, changes, mass, fences = (
            np.array(arrays[name], np.float64, order="C") for name in (*_RUN_ARRAYS, "fences")
        )
        merged = tuple(tuple(map(int, group)) for group in saved["merged"])
        m = float(FcmSettings(m=saved["m"]).m)
        run = FcmRun(m, history, objectives, changes, mass, bool(saved["converged"]), merged)
        prepared = Prepared.of(table, NumericRecipe.from_json(saved["recipe"]), None, progress)
        if not (
            history.shape[1:] == (settings.clusters, prepared.rows.features)
            and objectives.shape == changes.shape == (len(history),) != (0,)
            and mass.shape == fences.shape == (settings.clusters,)
            and np.isfinite(history).all()
        ):
            raise ValueError("the arrays do not fit the settings")
        return cls._assembled(prepared, settings, run, fences, progress)

    def _own_columns(self, progress: Progress) -> dict[str, Values]:
        require_memory(2 * self.table.rows * self.count, "The memberships")
        run, prepared = self.run, self.prepared
        found = prepared.rows.assign(run.centres, run.m, memberships=True, progress=progress)
        memberships = prepared.for_every_row(found.memberships, np.nan)
        columns: dict[str, Values] = {
            f"membership_{i + 1}": each for i, each in enumerate(memberships.T)
        }
        return columns | {"imputed": prepared.features.imputed, "outlier": self.outliers}

    def _own_summary(self) -> dict[str, Any]:
        return {
            "centers": self.centres.tolist(),
            "m": self.run.m,
            "objective": self.objective,
            "partition_coefficient": self.assignment.partition_coefficient,
            "iterations": self.run.iterations,
            "converged": self.run.converged,
            "outliers": int(np.count_nonzero(self.outliers)),
            **({"sweep": self.sweep.summary()} if self.sweep else {}),
        }


def _excuse_filled(
    far: np.ndarray, prepared: Prepared, centres: np.ndarray, fences: np.ndarray
) -> None:
    """Clear the flag of rows that are far out only by the values that were filled in."""
    suspects = np.flatnonzero(far)
    suspects = suspects[prepared.features.imputed[prepared.table_rows(suspects)]]
    points = prepared.rows.values[suspects]
    is_known = points != prepared.recipe.from_file_units(prepared.recipe.fills)
    for centre, fence in zip(centres, fences, strict=True):
        far[suspects[np.linalg.norm((points - centre) * is_known, axis=1) <= fence]] = False
