"""Whom each seller is most like, and how like the known counterfeiters they are (after Cheung et al., 2019)."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from fraud.core.arrays import Array
from fraud.core.photos.codes import SCENE, vectors_in
from fraud.core.photos.counterfeits import counterfeit_chances
from fraud.core.photos.profiles import owners_of, profiles_of

Seller = TypeVar("Seller", bound=Hashable)

SAME_PERSON = 0.65  # the least similarity that suggests it
FEWEST_PHOTOS = 5  # on each side: with fewer, two photos of like goods pass for one photographer
ROWS = 256  # sellers compared with the rest at once


@dataclass(frozen=True)
class Finding(Generic[Seller]):
    probability: float | None  # of selling counterfeits; None until sellers of both kinds are labelled
    most_like: Seller | None  # None where there is no other seller
    similarity: float  # a cosine
    same_person: bool  # the likeness is strong enough to suggest it


def assess(
    codes: Sequence[bytes], sellers: Sequence[Seller], labels: Mapping[Seller, bool]
) -> dict[Seller, Finding[Seller]]:
    """`sellers` has the owner of each code. A label is True for a seller of counterfeits."""
    names = list(dict.fromkeys(sellers))
    if len(names) < 2:
        return {name: Finding(None, None, 0, False) for name in names}
    # Landmarks are drawn by position, and the answer must not depend on the order of the photos.
    order = sorted(range(len(codes)), key=codes.__getitem__)
    vectors, owner = vectors_in([codes[photo] for photo in order]), owners_of(sellers)[order]
    known = {row: labels[name] for row, name in enumerate(names) if name in labels}
    chances = [None] * len(names)
    if len(set(known.values())) == 2:
        chances = counterfeit_chances(vectors, owner, known).tolist()
    enough = np.bincount(owner) >= FEWEST_PHOTOS
    return {
        names[row]: Finding(chances[row], names[like], cosine, cosine >= SAME_PERSON and all(enough[[row, like]]))
        for row, (like, cosine) in enumerate(nearest(profiles_of(vectors[:, :SCENE], owner)))
    }


def nearest(profiles: Array) -> Iterator[tuple[int, float]]:
    """For each unit profile, the row of the nearest other and their cosine."""
    for start in range(0, len(profiles), ROWS):
        cosines = profiles[start : start + ROWS] @ profiles.T
        np.fill_diagonal(cosines[:, start:], -np.inf)
        yield from zip(cosines.argmax(axis=1).tolist(), cosines.max(axis=1).tolist(), strict=True)
