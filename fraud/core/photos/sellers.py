"""Each seller as a profile of their photos: whom they are most like, and how like the known counterfeiters."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
from sklearn.linear_model import LogisticRegression

from fraud.core.photos.codes import unit, vectors_in

Seller = TypeVar("Seller", bound=Hashable)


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
    vectors = vectors_in(codes)
    profiles = unit(np.stack([vectors[[s == n for s in sellers]].mean(0) for n in names]) - vectors.mean(0))
    cosines = profiles @ profiles.T - 3 * np.eye(len(names))
    known, chances = [row for row, name in enumerate(names) if name in labels], [None] * len(names)
    if len(set(truth := [labels[names[row]] for row in known])) == 2:
        chances = LogisticRegression().fit(profiles[known], truth).predict_proba(profiles)[:, 1].tolist()
    return {
        name: Finding(chance, names[row.argmax()], float(row.max()), bool(row.max() > 0.8))
        for name, chance, row in zip(names, chances, cosines, strict=True)
    }
