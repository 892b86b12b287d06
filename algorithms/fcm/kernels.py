"""The compiled passes over the rows.

`tiles` is (tiles, features, WIDTH): each tile holds WIDTH rows, one feature after another.
Chunk k is tiles `bounds[k]` to `bounds[k + 1]`. Each chunk has its own slot for its sums, so
results do not depend on the thread that took it. No pass stores a rows × clusters matrix unasked.
"""

import numpy as np
from numba import prange

from softclust.algorithms.fcm.lanes import (
    WIDTH,
    Lanes,
    exp2,
    lanes_function,
    largest,
    least,
    load,
    log2,
    most,
    prefetch,
    splat,
    store,
    total,
    where,
)
from softclust.algorithms.jit import kernel, threaded_kernel

Array = np.ndarray
# Constants are passed as NumPy scalars: Numba would compile a callee anew for each literal.
Index = int | np.int64
Flag = bool | np.bool_
BLOCK = 256 // WIDTH  # tiles whose weights are held at once; they stay in the first-level cache
_called_by_kernels = kernel(no_cpython_wrapper=True, _nrt=False)


@kernel(no_cpython_wrapper=True)
def _scratch(slots: int, count: int) -> Array:
    """(slots, count, WIDTH) zeros on a cache line's edge, so that no load straddles two lines."""
    size = slots * count * WIDTH
    memory = np.zeros(size + 8)
    skip = -np.int64(memory.ctypes.data) % 64 // 8
    return memory[skip : skip + size].reshape(slots, count, WIDTH)


@lanes_function
def _row_weights(weights: Array, tiles: Array, tile: int) -> Lanes:
    """`weights` covers the last tiles only: without sample weights, just the padded one."""
    index = tile - (len(tiles) - len(weights))
    return load(weights, (index,)) if index >= 0 else splat(1.0)


@lanes_function
def _distances(tiles: Array, tile: int, centres: Array, out: Array, slot: Index) -> Lanes:
    """Write squared distances to `out[slot]`, two centres at a time, and return the least."""
    nearest = splat(np.inf)
    ahead, fetched = min(tile + 2, len(tiles) - 1), 0
    share = -(-2 * tiles.shape[1] // len(centres))
    for i in range(0, len(centres), 2):
        j = min(i + 1, len(centres) - 1)
        # Memory would idle while this tile is worked on, so fetch a later one, a share at a time.
        for feature in range(fetched, min(fetched + share, tiles.shape[1])):
            prefetch(tiles, (ahead, feature))
        fetched += share
        to_i = to_j = splat(0.0)
        for feature in range(tiles.shape[1]):
            x = load(tiles, (tile, feature))
            gap_i, gap_j = x - centres[i, feature], x - centres[j, feature]
            to_i += gap_i * gap_i
            to_j += gap_j * gap_j
        store(out, (slot, i), to_i)
        store(out, (slot, j), to_j)
        nearest = least(nearest, least(to_i, to_j))
    return nearest


@lanes_function
def _powered_shares(nearest: Lanes, m: float, raised: Flag, out: Array, slot: Index) -> Lanes:
    """The r_i of `_memberships` for any m; returns their sum.

    Three short loops, because the processor overlaps the turns of a long one poorly.
    """
    clusters, spare, shares = out.shape[1] - 2, len(out) - 1, splat(0.0)
    for i in range(clusters):
        distance = load(out, (slot, i))
        store(out, (slot, i), where(distance == nearest, 1.0, nearest / distance))
    for i in range(clusters):
        store(out, (spare, i), log2(load(out, (slot, i))) * (1.0 / (m - 1.0)))
    for i in range(clusters):
        ratio = load(out, (slot, i))
        share = where(ratio > 0.0, exp2(load(out, (spare, i))), 0.0)
        shares += share
        store(out, (slot, i), share * ratio if raised else share)
    return shares


@_called_by_kernels
def _memberships(
    tiles: Array, tile: int, centres: Array, m: float, raised: Flag, out: Array, slot: Index
) -> None:
    """Fill `out[slot]` with u, or u^m if `raised`, followed by d²_min and the row's term of J.

    With r_i = (d²_min / d²_i)^(1/(m−1)) and S = Σ r: u_i = r_i / S, u_i^m = r_i · (d²_min / d²_i)
    / S^m, and Σ u^m d² = d²_min · S / S^m. Ratios to the nearest centre cannot overflow.
    The last slot of `out` is overwritten.
    """
    clusters = len(centres)
    nearest = _distances(tiles, tile, centres, out, slot)
    shares = splat(0.0)
    if m == 1.0 or m == 2.0:
        for i in range(clusters):
            distance = load(out, (slot, i))
            is_nearest = distance == nearest
            if m == 2.0:
                share = where(is_nearest, 1.0, nearest / distance)
            else:  # k-means: a tie goes to the first centre, unless the row is on both
                share = where(shares * nearest > 0.0, 0.0, is_nearest)
            shares += share
            store(out, (slot, i), share * share if raised else share)
    else:
        shares = _powered_shares(nearest, m, raised, out, slot)
    scale = 1.0 / shares
    if raised and m != 1.0:
        scale = scale * scale if m == 2.0 else exp2(log2(shares) * -m)
    for i in range(clusters):
        store(out, (slot, i), load(out, (slot, i)) * scale)
    store(out, (slot, clusters), nearest)
    store(out, (slot, clusters + 1), nearest * shares * scale)


@_called_by_kernels
def _add_weighted_rows(
    tiles: Array, first: int, count: int, pull: Array, sums: Array, chunk: Index
) -> None:
    """sums[chunk, i, f] += Σ pull_i · x_f over a block, two centres by two features at a time."""
    clusters, features = sums.shape[1], tiles.shape[1]
    for f in range(0, features, 2):
        g = min(f + 1, features - 1)
        for i in range(0, clusters, 2):
            j = min(i + 1, clusters - 1)
            sum_if = sum_ig = sum_jf = sum_jg = splat(0.0)
            for slot in range(count):
                x_f, x_g = load(tiles, (first + slot, f)), load(tiles, (first + slot, g))
                pull_i, pull_j = load(pull, (slot, i)), load(pull, (slot, j))
                sum_if += pull_i * x_f
                sum_ig += pull_i * x_g
                sum_jf += pull_j * x_f
                sum_jg += pull_j * x_g
            # Read all four before writing any: at an odd end they are the same cells.
            new_if, new_ig = sums[chunk, i, f] + total(sum_if), sums[chunk, i, g] + total(sum_ig)
            new_jf, new_jg = sums[chunk, j, f] + total(sum_jf), sums[chunk, j, g] + total(sum_jg)
            sums[chunk, i, f], sums[chunk, i, g] = new_if, new_ig
            sums[chunk, j, f], sums[chunk, j, g] = new_jf, new_jg


@threaded_kernel
def accumulate(
    bounds: Array, tiles: Array, weights: Array, centres: Array, m: float, sums: Array, costs: Array
) -> None:
    """One iteration: `sums[chunk, i]` is Σ w u^m x and then Σ w u^m; `costs[chunk]` is J."""
    clusters, features = centres.shape
    for chunk in prange(len(bounds) - 1):
        pull = _scratch(BLOCK + 2, clusters + 2)  # slot BLOCK adds up each centre's mass
        cost = splat(0.0)
        for first in range(bounds[chunk], bounds[chunk + 1], BLOCK):
            count = min(BLOCK, bounds[chunk + 1] - first)
            for slot in range(count):
                _memberships(tiles, first + slot, centres, m, np.bool_(True), pull, slot)
                weight = _row_weights(weights, tiles, first + slot)
                cost = cost + weight * load(pull, (slot, clusters + 1))
                if first + slot >= len(tiles) - len(weights):  # the other tiles weigh 1
                    for i in range(clusters):
                        store(pull, (slot, i), weight * load(pull, (slot, i)))
            for i in range(clusters):
                mass = load(pull, (BLOCK, i))
                for slot in range(count):
                    mass = mass + load(pull, (slot, i))
                store(pull, (BLOCK, i), mass)
            _add_weighted_rows(tiles, first, count, pull, sums, np.int64(chunk))
        for i in range(clusters):
            sums[chunk, i, features] = total(load(pull, (BLOCK, i)))
        costs[chunk] = total(cost)


@threaded_kernel
def membership_change(
    bounds: Array, tiles: Array, centres: Array, previous: Array, m: float, changes: Array
) -> None:
    """The largest change of any membership, found by recomputing the previous ones."""
    for chunk in prange(len(bounds) - 1):
        u = _scratch(3, len(centres) + 2)
        change = splat(0.0)
        for tile in range(bounds[chunk], bounds[chunk + 1]):
            _memberships(tiles, tile, centres, m, np.bool_(False), u, np.int64(0))
            _memberships(tiles, tile, previous, m, np.bool_(False), u, np.int64(1))
            for i in range(len(centres)):
                gap = load(u, (0, i)) - load(u, (1, i))
                change = most(change, most(gap, 0.0 - gap))
        changes[chunk] = largest(change)


@threaded_kernel
def assign(
    bounds: Array,
    tiles: Array,
    weights: Array,
    centres: Array,
    m: float,
    labels: Array,
    nearest: Array,
    memberships: Array,
    crispness: Array,
) -> None:
    """Each row's cluster; its d²_min and memberships too, unless those outputs are empty.

    `crispness[chunk]` is Σ w u² and Σ w u log2 u.
    """
    clusters = len(centres)
    for chunk in prange(len(bounds) - 1):
        u = _scratch(2, clusters + 2)
        squares = logs = splat(0.0)
        for tile in range(bounds[chunk], bounds[chunk + 1]):
            _memberships(tiles, tile, centres, m, np.bool_(False), u, np.int64(0))
            weight = _row_weights(weights, tiles, tile)
            best = label = splat(0.0)
            for i in range(clusters):
                share = load(u, (0, i))
                squares = squares + weight * share * share
                logs = logs + weight * share * log2(share)
                label = where(share > best, i, label)
                best = most(share, best)
            store(u, (0, clusters + 1), label)
            for lane in range(min(WIDTH, len(labels) - tile * WIDTH)):
                row = tile * WIDTH + lane
                labels[row] = u[0, clusters + 1, lane]
                if len(nearest):
                    nearest[row] = u[0, clusters, lane]
                for i in range(memberships.shape[1]):
                    memberships[row, i] = u[0, i, lane]
        crispness[chunk, 0] = total(squares)
        crispness[chunk, 1] = total(logs)


@kernel()
def blend(tiles: Array, centres: Array, m: float, colours: Array, out: Array) -> None:
    """Mix the clusters' 0-255 RGB `colours` by membership, into 0xRRGGBB for each padded row."""
    clusters = len(centres)
    u = _scratch(2, clusters + 2)
    for tile in range(len(tiles)):
        _memberships(tiles, tile, centres, m, np.bool_(False), u, np.int64(0))
        red = green = blue = splat(0.5)
        for i in range(clusters):
            share = load(u, (0, i))
            red += share * colours[i, 0]
            green += share * colours[i, 1]
            blue += share * colours[i, 2]
        store(u, (0, 0), red)
        store(u, (0, 1), green)
        store(u, (0, 2), blue)
        for lane in range(WIDTH):
            out[tile, lane] = (
                np.int32(u[0, 0, lane]) << 16
                | np.int32(u[0, 1, lane]) << 8
                | np.int32(u[0, 2, lane])
            )


@threaded_kernel
def try_seeds(
    bounds: Array, tiles: Array, weights: Array, seeds: Array, closest: Array, potentials: Array
) -> None:
    """k-means++: `potentials[chunk, i]` is Σ w · min(closest, d²) if seed i were added.

    A lone seed is added for real, by lowering `closest`.
    """
    for chunk in prange(len(bounds) - 1):
        work = _scratch(2, len(seeds))
        for tile in range(bounds[chunk], bounds[chunk + 1]):
            _distances(tiles, tile, seeds, work, np.int64(0))
            weight = _row_weights(weights, tiles, tile)
            for i in range(len(seeds)):
                lowered = least(load(closest, (tile,)), weight * load(work, (0, i)))
                store(work, (1, i), load(work, (1, i)) + lowered)
                if len(seeds) == 1:
                    store(closest, (tile,), lowered)
        for i in range(len(seeds)):
            potentials[chunk, i] = total(load(work, (1, i)))


@kernel()
def move_centres(weighted: Array, centres: Array, moved: Array) -> float:
    """Write each centre's weighted mean, or itself if it has no mass. Returns the longest move.

    On small tables, NumPy's calls for this would take as long as the pass over the rows.
    """
    longest = 0.0
    for i in range(len(centres)):
        mass, length = weighted[i, -1], 0.0
        for f in range(centres.shape[1]):
            moved[i, f] = weighted[i, f] / mass if mass > 0 else centres[i, f]
            length += (moved[i, f] - centres[i, f]) ** 2
        longest = max(longest, length)
    return longest**0.5
