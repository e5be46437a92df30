"""Finding the connected patches of a mask."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
# A row for each level run of a patch's pixels: its y, its first x, and the x after its last.
Blob = NDArray[np.int64]


def blobs_of(mask: Mask) -> list[Blob]:
    """Returns the patches from the top down. Pixels that touch only at a corner are connected."""
    rows, columns = np.nonzero(np.diff(mask, axis=1, prepend=False, append=False))
    runs = np.stack([rows[::2], columns[::2], columns[1::2]], axis=1)
    leaders = list(range(len(runs)))

    def leader(run: int) -> int:
        while leaders[run] != run:
            leaders[run] = leaders[leaders[run]]
            run = leaders[run]
        return run

    # With the rows laid end to end, the runs that touch one from above are found by bisection.
    row_length = mask.shape[1] + 2
    starts, ends = (runs[:, 0] * row_length + runs[:, side] for side in (1, 2))
    firsts = np.searchsorted(ends, starts - row_length).tolist()
    lasts = np.searchsorted(starts, ends - row_length, side="right").tolist()
    for run, (first, last) in enumerate(zip(firsts, lasts, strict=True)):
        for above in range(first, last):
            leaders[leader(run)] = leader(above)
    members = defaultdict(list)
    for run in range(len(runs)):
        members[leader(run)].append(run)
    return [runs[each] for each in members.values()]


def points_of(blob: Blob) -> NDArray[np.complex128]:
    """Returns the middle of each of a patch's pixels, as x + yj."""
    return np.concatenate([np.arange(start, end) + 0.5 + (y + 0.5) * 1j for y, start, end in blob.tolist()])


def stretches_of(flags: Mask) -> list[tuple[int, int]]:
    """Returns the start and end of each unbroken stretch of true values."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
