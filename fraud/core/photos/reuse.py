"""Photos that two sellers share. Vectors propose pairs, and lining up their thumbnails decides."""

from collections.abc import Callable, Hashable, Iterable, Sequence

import numpy as np

from fraud.core.photos.alignment import agreement
from fraud.core.photos.codes import thumbnail_in, unit, vectors_in

CANDIDATES = 3  # for each photo, among other sellers' photos
NEAR = 0.75  # the least cosine worth a look
SAME = 0.7  # the least agreement of a copy
BLOCK = 1 << 23  # similarities held at once


def reused(
    codes: Sequence[bytes],
    sellers: Sequence[Hashable],
    only: Iterable[int] | None = None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[tuple[int, int, float]]:
    """Each (photo, another seller's photo, strength up to 1) once, as indexes. The first is among `only`."""
    photos = np.arange(len(codes)) if only is None else np.fromiter(only, int)
    numbers = {seller: number for number, seller in enumerate(dict.fromkeys(sellers))}
    if len(numbers) < 2:
        return []
    owner, vectors = np.array([numbers[seller] for seller in sellers]), unit(vectors_in(codes))
    found, tried, rows = [], set(), max(1, BLOCK // len(codes))
    for start in range(0, len(photos), rows):
        block = photos[start : start + rows]
        for done, (photo, cosines) in enumerate(zip(block.tolist(), vectors[block] @ vectors.T, strict=True), 1):
            near = np.flatnonzero((cosines >= NEAR) & (owner != owner[photo]))
            for other in near[np.argsort(-cosines[near])[:CANDIDATES]].tolist():
                if (other, photo) not in tried:
                    tried.add((photo, other))
                    if (strength := agreement(thumbnail_in(codes[photo]), thumbnail_in(codes[other]))) >= SAME:
                        found.append((photo, other, min(strength, 1)))
            on_progress(start + done, len(photos))
    return found
