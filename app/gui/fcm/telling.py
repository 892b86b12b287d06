"""A Fuzzy C-Means run in words: the sentence for each step, and the inspector's pages."""

import numpy as np

from softclust.algorithms.fcm.rows import Rows
from softclust.app.data.table import counted
from softclust.app.gui.inspecting import cells_of, row_page
from softclust.app.pages import render
from softclust.app.results.fcm import FcmResult
from softclust.app.wording import number

_TERMS = 6


def moments(position: float, halves: bool) -> tuple[float, float | None]:
    """The iterations that the centres and the memberships are at.

    In half-steps, step 0 places the centres, odd steps update memberships and even ones move
    the centres.
    """
    if not halves:
        return position, position
    if position <= 1:
        return 0, 0 if position > 0 else None
    whole, part = divmod(position - 1, 2)
    return whole + min(part, 1), whole + max(part - 1, 0)


def last_step(result: FcmResult, halves: bool) -> int:
    return 2 * result.run.iterations + 1 if halves else result.run.iterations


def sentence(result: FcmResult, step: int, halves: bool) -> str:
    run, iteration = result.run, step // 2 if halves else step
    objective = f"J is {run.objectives[iteration]:,.6g}"
    if step == 0:
        how = result.settings.start if isinstance(result.settings.start, str) else "you"
        origin = {"random": "at random rows", "random-memberships": "from random memberships"}
        return f"Start: {counted(result.count, 'centre')} placed {origin.get(how, f'by {how}')}."
    if halves and step % 2 == 0:
        return (
            f"Iteration {iteration}: centres move. Each goes to the mean of the rows, "
            "weighted by their memberships to the power m."
        )
    if halves:
        text = "Memberships update: each row is shared among the centres, the nearer the more. "
        text += f"{objective}."
    else:
        fall = 1 - run.objectives[iteration] / (run.objectives[iteration - 1] or 1)
        text = f"Iteration {iteration}: the centres moved and the memberships followed. {objective}"
        text += f", down {fall:.2%}." if fall >= 1e-4 else ", almost as before."
    if iteration < run.iterations:
        return text
    what = "centre shift" if result.settings.stop == "centers" else "membership change"
    ending = "Converged" if run.converged else "Stopped at the iteration limit"
    return f"{text} {ending}: the largest {what} was {run.changes[-1]:.2g}."


def point(result: FcmResult, row: int, iteration: int) -> str:
    """A row's distances and memberships at an iteration, from the kernels that fitted it."""
    prepared, m = result.prepared, result.run.m
    index = prepared.matrix_row(row)
    if index is None:
        return row_page(result.table, row, "Left out of the fit: it has missing values.")
    centres, where = result.run.history[iteration], prepared.rows.values[index : index + 1]
    memberships = Rows(where, threads=1).assign(centres, m, memberships=True).memberships[0]
    distances = np.sqrt(Rows(centres, threads=1).assign(where, m, nearest=True).nearest)
    nearest = np.argsort(distances, kind="stable")
    remarks = {
        "An outlier: far from every centre, which also evens out memberships.": result.outliers[
            row
        ],
        "Its missing values were filled in.": prepared.features.imputed[row],
    }
    return render(
        "inspector/point.html",
        remark=" ".join(text for text, holds in remarks.items() if holds),
        names=result.names,
        hues=result.hues,
        clusters=sorted(nearest[:12].tolist()),
        terms=sorted(nearest[:_TERMS].tolist()),
        best=int(nearest[0]),
        distances=distances,
        memberships=memberships,
        m=m,
        power=number(2 / (m - 1)) if m > 1 else "",
        iteration=iteration,
        scaled=prepared.recipe.options.scale != "none",
        row=row,
        cells=cells_of(result.table, row),
    )
