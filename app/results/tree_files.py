"""A concept tree as JSON or as Graphviz DOT."""

import itertools
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from softclust.algorithms.cobweb.describe import concept
from softclust.algorithms.errors import InputError
from softclust.algorithms.progress import Progress, silent
from softclust.app.files import atomic_write
from softclust.app.results.cobweb import CobwebResult
from softclust.widgets.palette import cluster_colour

_DRAWN_CONCEPTS = 200  # more than this is no longer readable as a graph
_DESCRIBED_CONCEPTS = 5_000
_PIECE = 5_000


def check_tree_name(path: Path) -> None:
    if path.suffix.lower() not in (".json", ".dot", ".gv"):
        raise InputError(f"A tree is written as .json or .dot, not as {path.name}.")


def write_tree(result: CobwebResult, path: Path, progress: Progress = silent) -> None:
    check_tree_name(path)
    lines = _json(result, progress) if path.suffix.lower() == ".json" else _dot(result)
    with (
        atomic_write(path, result.table.path) as temporary,
        temporary.open("w", encoding="utf-8") as file,
    ):
        file.writelines(lines)


def _largest(result: CobwebResult, count: int) -> list[int]:
    """A parent is larger than its children, so these always form a tree."""
    tree = result.run.tree
    return tree.nodes[np.sort(np.argsort(-tree.size[tree.nodes], kind="stable")[:count])].tolist()


def _pieces(values: np.ndarray) -> Iterator[list[Any]]:
    """Converting a million numbers at once would hold the GIL, and stall the window."""
    return (values[first : first + _PIECE].tolist() for first in range(0, len(values), _PIECE))


def _json(result: CobwebResult, progress: Progress) -> Iterator[str]:
    """A flat list, parents first: nesting would overflow the stack of readers on deep trees."""
    tree, recipe = result.run.tree, result.recipe
    described, segments = set(_largest(result, _DESCRIBED_CONCEPTS)), result.cut.node_labels
    yield '{"row_concepts": ['
    for index, leaves in enumerate(_pieces(tree.row_nodes())):
        yield (", " if index else "") + ", ".join(map(str, leaves))
    yield '],\n"concepts": ['
    columns = (each[tree.nodes] for each in (tree.parent, tree.size, segments))
    concepts = itertools.chain.from_iterable(_pieces(np.column_stack([tree.nodes, *columns])))
    for index, (node, parent, size, segment) in enumerate(concepts):
        entry = {
            "id": node,
            "parent": parent if parent >= 0 else None,
            "size": size,
            "cluster": segment + 1 or None,
        }
        progress("Writing the tree", index / tree.n_concepts)
        if node in described:
            held = concept(tree, node)
            entry["counts"] = {
                name: {levels[code]: int(counts[code]) for code in np.flatnonzero(counts)}
                for name, levels, counts in zip(
                    recipe.category_names, recipe.levels, held.counts, strict=True
                )
            }
            entry["numbers"] = {
                name: {"count": int(seen), "mean": mean, "deviation": deviation}
                for name, seen, mean, deviation in zip(
                    recipe.number_names, held.seen, held.means, held.deviations, strict=True
                )
                if seen
            }
        yield ("," if index else "") + "\n" + json.dumps(entry)
    yield "\n]}\n"


def _dot(result: CobwebResult) -> Iterator[str]:
    tree, nodes = result.run.tree, _largest(result, _DRAWN_CONCEPTS)
    yield f"digraph concepts {{\n  // The {len(nodes)} largest of {tree.n_concepts} concepts.\n"
    yield '  rankdir=LR\n  node [shape=box, style=rounded, fontname="sans-serif", penwidth=2]\n'
    for node, texts in zip(nodes, result.trait_texts(tree, nodes, 3), strict=True):
        # Graphviz reads backslash escapes and HTML entities inside quotes.
        safe = (
            text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for text in texts
        )
        label = "\\n".join([f"C{node} ({tree.size[node]:,})", *safe])
        colour = cluster_colour((*result.hues, -1)[result.cut.node_labels[node]])
        yield f'  {node} [label="{label}", color="{colour}"]\n'
        if tree.parent[node] >= 0:
            yield f"  {tree.parent[node]} -> {node}\n"
    yield "}\n"
