"""COBWEB on a table."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import polars as pl

from softclust.algorithms.cobweb import saving
from softclust.algorithms.cobweb.cut import Cut, cut
from softclust.algorithms.cobweb.describe import Trait, traits
from softclust.algorithms.cobweb.operators import Operator
from softclust.algorithms.cobweb.predict import impute
from softclust.algorithms.cobweb.rows import Rows
from softclust.algorithms.cobweb.segments import suggest_k
from softclust.algorithms.cobweb.settings import CobwebSettings
from softclust.algorithms.cobweb.steps import CobwebRun, fit
from softclust.algorithms.cobweb.tree import Tree
from softclust.algorithms.progress import Progress, silent
from softclust.algorithms.sampling import sample_indices
from softclust.app.data.export import Values, write_csv
from softclust.app.data.features import MixedRecipe
from softclust.app.data.table import Table
from softclust.app.results.memory import require_memory
from softclust.app.results.result import Arrays, Examples, Result, top_rows
from softclust.app.wording import number

_BORDERLINE_LEAD = 0.05  # in correct guesses a column


class Segmenting(NamedTuple):
    k: int | None = None  # None takes the root's children; 0 the suggested number
    min_size: int = 1


@dataclass(frozen=True, eq=False, kw_only=True)
class CobwebResult(Result):
    algorithm = "cobweb"
    title = "COBWEB"
    varied_by_seed = "row orders"

    recipe: MixedRecipe
    rows: Rows  # of `table`, which is not the run's once the model is applied to another
    run: CobwebRun
    segmenting: Segmenting
    cut: Cut

    @classmethod
    def fit(
        cls,
        table: Table,
        settings: CobwebSettings,
        segmenting: Segmenting,
        progress: Progress = silent,
        bookmark_at: int = 0,
    ) -> Self:
        progress("Preparing columns", 0)
        recipe = MixedRecipe.learn(table)
        # Each row makes up to two concepts, each with three moments of every number.
        each_row = 16 + 8 * len(recipe.number_names) + 3 * len(recipe.category_names)
        require_memory(table.rows * each_row, "The tree")
        features = recipe.apply(table, progress)
        rows = Rows(features.codes, features.numbers)
        levels = [len(levels) for levels in recipe.levels]
        run = fit(rows, levels, settings, progress, bookmark_at=bookmark_at)
        return cls._cut_from(table, recipe, run, segmenting, features.warnings, progress)

    @classmethod
    def with_defaults(cls, table: Table, count: int, progress: Progress) -> Self:
        return cls.fit(table, CobwebSettings(), Segmenting(count), progress)

    @classmethod
    def _cut_from(
        cls,
        table: Table,
        recipe: MixedRecipe,
        run: CobwebRun,
        segmenting: Segmenting,
        warnings: tuple[str, ...],
        progress: Progress,
    ) -> Self:
        run.tree.sum_statistics(progress)
        if segmenting.k == 0:
            segmenting = segmenting._replace(k=suggest_k(run.tree, segmenting.min_size))
        made = cut(run.tree, *segmenting, run.settings.threads, progress)
        return cls(
            table=table,
            labels=made.labels,
            count=made.k,
            warnings=warnings,
            recipe=recipe,
            rows=run.rows,
            run=run,
            segmenting=segmenting,
            cut=made,
        )

    def recut(self, segmenting: Segmenting, progress: Progress = silent) -> Self:
        return self._cut_from(
            self.table, self.recipe, self.run, segmenting, self.warnings, progress
        )

    @property
    def feature_names(self) -> tuple[str, ...]:
        used = {*self.recipe.category_names, *self.recipe.number_names}
        in_order = [column.name for column in self.table.columns if column.name in used]
        return (*in_order, *sorted(used - set(in_order)))

    def trait_texts(self, tree: Tree, nodes: list[int], most: int) -> list[list[str]]:
        """What sets each concept apart from its parent."""
        texts: list[list[str]] = []
        step = 1 + 1_000_000 // (int(tree.encoding.offsets[-1]) + len(tree.encoding.units))
        for first in range(0, len(nodes), step):
            found = traits(tree, nodes[first : first + step], most)
            texts += [list(map(self._spelled, each)) for each in found]
        return texts

    def _spelled(self, trait: Trait) -> str:
        if trait.code is None:
            arrow = "↑" if trait.value > trait.baseline else "↓"
            return f"{self.recipe.number_names[trait.column]} {arrow}{number(trait.value)}"
        level = self.recipe.levels[trait.column][trait.code]
        return f"{self.recipe.category_names[trait.column]}: {level}"

    def facts(self) -> dict[str, str]:
        return {
            "Concepts": f"{self.run.n_concepts:,}",
            "Top-level category utility": f"{self.run.category_utility:.4f}",
            "Rows that caused a merge": f"{len(self.run.arrivals_with(Operator.MERGE)):,}",
            "Rows that caused a split": f"{len(self.run.arrivals_with(Operator.SPLIT)):,}",
        }

    def model_key(self) -> tuple[object, ...]:
        return self.run, self.segmenting.min_size

    def step_columns(self) -> dict[str, Values]:
        run = self.run
        spelled = [
            " ".join(str(each.name).lower() for each in Operator(bits)) for bits in range(64)
        ]
        return {
            "step": np.arange(1, len(run.order) + 1),
            "row": run.order + 1,
            "operators": pl.Series(spelled).gather(run.operators),
            "category_utility": run.utilities,
            "concepts": run.concept_counts,
        }

    def options(self) -> dict[str, Any]:
        settings = self.run.settings
        return {
            "clusters": self.segmenting.k,
            "min_size": self.segmenting.min_size,
            "acuity": settings.acuity,
            "cutoff": settings.cutoff,
            "order": "shuffle" if settings.shuffle else "file",
            "orders": settings.n_init,
            "seed": settings.seed,
        }

    def script(self) -> tuple[str, str]:
        settings = self.run.settings
        return "Cobweb, feature_frame", (
            "model = Cobweb(\n"
            f"    n_clusters={self.segmenting.k}, min_cluster_size={self.segmenting.min_size}, "
            f"acuity={settings.acuity!r}, cutoff={settings.cutoff!r},\n"
            f"    shuffle={settings.shuffle}, n_init={settings.n_init}, "
            f"random_state={settings.seed},\n"
            ").fit(feature_frame(table))\n"
        )

    def examples(self) -> list[Examples]:
        """Typical rows are those their segment predicts best; borderline ones, another as well."""
        chosen = sample_indices(self.table.rows, min(20_000, 2_000_000 // self.count))
        rows, labels = self.rows.take(chosen), self.labels[chosen]
        fits = np.zeros((self.count, len(chosen)))
        for cluster in np.unique(labels):
            fits[cluster] = _predicted_share(rows, labels == cluster, self.run.tree.encoding.units)
        own = fits[labels, np.arange(len(chosen))]
        fits[labels, np.arange(len(chosen))] = -1
        lead = own - fits.max(axis=0)
        return [
            Examples(
                top_rows(chosen, own, labels == cluster),
                top_rows(chosen, -lead, (labels == cluster) & (lead < _BORDERLINE_LEAD)),
                [],
            )
            for cluster in range(self.count)
        ]

    def write_filled(self, path: Path, progress: Progress = silent) -> None:
        """The table with its missing feature cells guessed, and a column that names them."""
        guesses = impute(self.run.tree, self.rows, self.run.settings.threads, progress)
        filled: dict[str, pl.Series] = {}
        for name, levels, had, codes in zip(
            self.recipe.category_names,
            self.recipe.levels,
            self.rows.codes.T,
            guesses.codes.T,
            strict=True,
        ):
            places = np.where((had < 0) & (codes >= 0), codes, len(levels))
            filled[name] = pl.Series([*levels, None], dtype=pl.String).gather(places)
        for name, had, values in zip(
            self.recipe.number_names, self.rows.numbers.T, guesses.numbers.T, strict=True
        ):
            guessed = pl.Series(np.where(np.isnan(had), values, np.nan)).fill_nan(None)
            text = guessed.round_sig_figs(10).cast(pl.String)
            filled[name] = text.str.replace(".", self.table.reading.decimal or ".", literal=True)
        filled = {name: each for name, each in filled.items() if each.null_count() < len(each)}
        marks = [pl.when(each.is_not_null()).then(pl.lit(name)) for name, each in filled.items()]
        named = (
            pl.select(
                pl.concat_str(marks, separator="; ", ignore_nulls=True).replace("", None)
            ).to_series()
            if marks
            else [None] * self.table.rows
        )
        replaced = {
            name: each.fill_null(self.table.column(name).text) for name, each in filled.items()
        }
        write_csv(self.table, {"filled": named}, path, replaced, progress)

    def applied_to(self, table: Table, progress: Progress = silent) -> Self:
        features = self.recipe.apply(table, progress)
        rows = Rows(features.codes, features.numbers)
        labels = self.cut.predict(rows, self.run.settings.threads, progress)
        table = self._as_fitted(table)
        return replace(self, table=table, rows=rows, labels=labels, warnings=features.warnings)

    def refitted(self, table: Table, seed_offset: int, progress: Progress) -> Result:
        settings = replace(
            self.run.settings, shuffle=True, seed=self.run.settings.seed + seed_offset
        )
        min_size = self.segmenting.min_size * table.rows // self.table.rows
        return self.fit(table, settings, Segmenting(self.count, min_size), progress)

    def to_parts(self) -> tuple[dict[str, Any], Arrays]:
        return {"recipe": self.recipe.to_json(), **self.segmenting._asdict()}, saving.to_arrays(
            self.run
        )

    @classmethod
    def from_parts(
        cls, table: Table, saved: dict[str, Any], arrays: Arrays, progress: Progress
    ) -> Self:
        recipe, run = MixedRecipe.from_json(saved["recipe"]), saving.from_arrays(arrays)
        shapes = list(map(len, recipe.levels)), (table.rows, len(recipe.number_names))
        if (run.tree.encoding.levels.tolist(), run.rows.numbers.shape) != shapes:
            raise ValueError("the tree does not fit the table")
        return cls._cut_from(
            table, recipe, run, Segmenting(saved["k"], saved["min_size"]), (), progress
        )

    def _own_summary(self) -> dict[str, Any]:
        return {"concepts": self.run.n_concepts, "category_utility": self.run.category_utility}


def feature_frame(table: Table) -> pl.DataFrame:
    """A table's features as `Cobweb` takes them, with spellings unified and gaps as nulls."""
    recipe = MixedRecipe.learn(table)
    features = recipe.apply(table)
    categories = [
        pl.Series(name, [*levels, None], pl.String).gather(codes % (len(levels) + 1))
        for name, levels, codes in zip(
            recipe.category_names, recipe.levels, features.codes.T, strict=True
        )
    ]
    numbers = zip(recipe.number_names, features.numbers.T, strict=True)
    return pl.DataFrame([*categories, *(pl.Series(name, values) for name, values in numbers)])


def _predicted_share(
    rows: Rows, members: np.ndarray, smallest_deviations: np.ndarray
) -> np.ndarray:
    """For every row, the mean over the columns of how well the members predict its value."""
    total = np.zeros(rows.n_rows)
    for codes in rows.codes.T:
        shares = np.bincount(codes[members] + 1, minlength=codes.max() + 2) / members.sum()
        total += np.where(codes < 0, 0, shares[codes + 1])
    for values, smallest in zip(rows.numbers.T, smallest_deviations, strict=True):
        if len(known := values[members & ~np.isnan(values)]):
            gaps = (values - known.mean()) / max(known.std(), smallest)
            total += np.nan_to_num(np.exp(-(gaps**2) / 2))
    return total / (rows.codes.shape[1] + rows.numbers.shape[1])
