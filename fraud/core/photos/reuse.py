"""Photos that two sellers share. Vectors propose pairs, and lining up their thumbnails decides."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from fraud.core.photos.alignment import agreement
from fraud.core.photos.codes import SCENE, thumbnail_in, unit, vectors_in
from fraud.core.photos.profiles import owners_of
from fraud.core.progress import Advance, silent_advance

MOST_MISSES, MOST_MATCHES = 3, 50  # other sellers' photos are tried, nearest first, until either is reached
NEAR = 0.65  # the least cosine worth a look
SAME = 0.75  # the least agreement of a copy
BLOCK = 1 << 23  # similarities held at once


def reused(
    codes: Sequence[bytes],
    sellers: Sequence[Hashable],
    only: Iterable[int] | None = None,
    on_progress: Advance = silent_advance,
) -> list[tuple[int, int, float]]:
    """Each (photo, another seller's photo, strength up to 1) once, as indexes. The first is among `only`."""
    if len(set(sellers)) < 2:
        return []
    photos = np.arange(len(codes)) if only is None else np.fromiter(only, int)
    owner, vectors = owners_of(sellers), unit(vectors_in(codes, SCENE))
    strengths: dict[tuple[int, int], float] = {}
    rows = max(1, BLOCK // len(codes))
    for start in range(0, len(photos), rows):
        block = photos[start : start + rows]
        for done, (photo, cosines) in enumerate(zip(block.tolist(), vectors[block] @ vectors.T, strict=True), 1):
            near, misses = np.flatnonzero((cosines >= NEAR) & (owner != owner[photo])), 0
            for other in near[np.argsort(-cosines[near])[:MOST_MATCHES]].tolist():
                pair = (other, photo) if (other, photo) in strengths else (photo, other)
                if pair not in strengths:
                    strengths[pair] = agreement(thumbnail_in(codes[photo]), thumbnail_in(codes[other]))
                if (misses := misses + (strengths[pair] < SAME)) == MOST_MISSES:
                    break
            on_progress(start + done, len(photos))
    return [(*pair, min(strength, 1)) for pair, strength in strengths.items() if strength >= SAME]
