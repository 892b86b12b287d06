"""A COBWEB run in words and bars: each decision, each concept, and the answer to a question."""

from typing import Any

import numpy as np

from softclust.algorithms.cobweb.describe import concept, typical_rows, value_odds
from softclust.algorithms.cobweb.operators import Operator
from softclust.algorithms.cobweb.predict import Answer
from softclust.algorithms.cobweb.replay import Level
from softclust.algorithms.cobweb.rows import Rows
from softclust.algorithms.cobweb.tree import Tree
from softclust.app.data.table import counted
from softclust.app.gui.cobweb.frames import Frame
from softclust.app.gui.inspecting import cells_of, name_column
from softclust.app.pages import render
from softclust.app.results.cobweb import CobwebResult
from softclust.app.wording import number
from softclust.widgets.bars import Bar

_CHOICES = Operator.INSERT, Operator.CREATE, Operator.MERGE, Operator.SPLIT
_SHOWN_VALUES, _SHOWN_NUMBERS = 60, 20
_BLOCKS = "▁▂▃▄▅▆▇█"


def _name(operator: Operator) -> str:
    return str(operator.name).capitalize()


def featured_level(frame: Frame) -> Level | None:
    """The decision in view: the current one, or else the row's most eventful."""
    if frame.moment.level is not None:
        return frame.levels[frame.moment.level]
    for operators in Operator.MERGE | Operator.SPLIT, Operator.CREATE, Operator.INSERT:
        if found := [level for level in frame.levels if level.operator & operators]:
            return found[0]
    return frame.levels[-1] if frame.levels else None


def deed(level: Level) -> str:
    if level.node < 0:
        return "the first row becomes the root"
    return {
        Operator.INSERT: f"it goes into C{level.best}",
        Operator.CREATE: f"it starts a new concept, C{level.destination}",
        Operator.MERGE: (
            f"C{level.best} and C{level.second} merge into C{level.destination}, which takes it"
        ),
        Operator.SPLIT: f"C{level.best} splits, and its children move up",
        Operator.JOIN: "it joins this leaf, being identical or within the cutoff",
        Operator.FORK: "it differs from this leaf, so the two become siblings under a new concept",
    }[level.operator]


def sentence(result: CobwebResult, frame: Frame) -> str:
    rows, level = frame.moment.rows, featured_level(frame)
    total = f"The tree has {counted(frame.tree.n_concepts, 'concept')}."
    if level is None:
        return (
            f"All {rows:,} rows are in. {total}"
            if rows
            else "The tree is empty. Rows arrive one at a time."
        )
    row = int(result.run.order[rows - 1])
    named = name_column(result.table)
    who = f"Row {row + 1:,}" + (f" ({named.cell(row)[:40]})" if named else "")
    text = (
        f"{who} at C{level.node}: {deed(level)}." if level.node >= 0 else f"{who}: {deed(level)}."
    )
    others = {name: value for name, value in level.utilities.items() if name != level.operator}
    if others and level.operator in level.utilities:
        rival = max(others, key=others.__getitem__)
        own = level.utilities[level.operator]
        lead = "ties with" if np.isclose(own, others[rival], rtol=1e-9) else "beats"
        text += f" {_name(level.operator)} {lead} {_name(rival).lower()}: "
        text += f"category utility {own:.4f} against {others[rival]:.4f}."
    return text if frame.moment.level is not None else f"{text} {total}"


def bars(level: Level | None) -> dict[str, list[Bar]]:
    if level is None or not level.utilities:
        return {}
    hosts = zip(level.hosts.tolist(), level.host_utilities.tolist(), strict=True)
    return {
        f"Hosts under C{level.node}": [
            Bar(f"C{host}", value, host == level.best) for host, value in hosts
        ],
        "Category utility": [
            Bar(_name(each), level.utilities.get(each), each == level.operator) for each in _CHOICES
        ],
    }


def descent_page(result: CobwebResult, frame: Frame) -> str:
    row = int(result.run.order[frame.moment.rows - 1])
    steps = [(level.node, deed(level)) for level in frame.levels]
    return render(
        "inspector/descent.html",
        row=row,
        remark="",
        cells=cells_of(result.table, row),
        steps=steps,
        current=frame.moment.level,
    )


def concept_page(result: CobwebResult, tree: Tree, node: int) -> str:
    parent = int(tree.parent[node]) if node != tree.root else node
    own, above, odds = concept(tree, node), concept(tree, parent), value_odds(tree, node)
    values = [
        (name, levels[code], likely[code], counts[code] / above.size, telling[code])
        for name, levels, counts, likely, telling in zip(
            result.recipe.category_names, result.recipe.levels, above.counts, *odds, strict=True
        )
        for code in np.argsort(-likely, kind="stable")[: min(8, np.count_nonzero(likely))]
    ]
    values.sort(key=lambda value: value[3] ** 2 - value[2] ** 2)
    rows, parent_rows = (tree.order[tree.arrivals_of(each)] for each in (node, parent))
    numbers = [
        {
            "name": name,
            "own": (own.means[i], own.deviations[i]),
            "above": (above.means[i], above.deviations[i]),
            **_distributions(result.rows.numbers[rows, i], result.rows.numbers[parent_rows, i]),
        }
        for i, name in enumerate(result.recipe.number_names[:_SHOWN_NUMBERS])
        if own.seen[i]
    ]
    return render(
        "inspector/concept.html",
        node=node,
        parent=parent,
        size=own.size,
        share=own.size / above.size,
        children=int(tree.n_children[node]),
        values=values[:_SHOWN_VALUES],
        numbers=numbers,
        typical=typical_rows(tree, node, 3).tolist(),
    )


def _distributions(own: np.ndarray, above: np.ndarray) -> dict[str, Any]:
    """Two histograms over the parent's range, in block characters; None marks an empty bin."""
    span = np.nanmin(above), np.nanmax(above)
    strips = []
    for values in own, above:
        places = (values[~np.isnan(values)] - span[0]) / (span[1] - span[0] or 1)
        counts = np.histogram(places, 10, (0, 1))[0]
        strips.append(
            [_BLOCKS[int(7 * count / counts.max())] if count else None for count in counts]
        )
    return {"span": span, "strips": strips}


def answer_page(result: CobwebResult, tree: Tree, asked: Rows, answer: Answer) -> str:
    recipe, guesses = result.recipe, []
    for i, name in enumerate(recipe.category_names):
        if asked.codes[0, i] < 0 <= (code := answer.row.codes[0, i]):
            counts = concept(tree, source := answer.code_sources[i]).counts[i]
            guesses.append(
                (name, recipe.levels[i][code], f"{counts[code]:,} of {counts.sum():,}", source)
            )
    for i, name in enumerate(recipe.number_names):
        if np.isnan(asked.numbers[0, i]) and not np.isnan(value := answer.row.numbers[0, i]):
            deviation = concept(tree, source := answer.number_sources[i]).deviations[i]
            guesses.append((name, number(value), f"± {number(deviation)}", source))
    return render(
        "inspector/answer.html",
        path=answer.path,
        guesses=guesses[:_SHOWN_VALUES],
    )
