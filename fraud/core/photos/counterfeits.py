"""How like the known counterfeiters a seller is. Each photo is judged, and the seller gets the mean log odds."""

from collections.abc import Mapping

import numpy as np
from scipy.special import expit
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from fraud.core.arrays import Array
from fraud.core.photos.codes import unit
from fraud.core.photos.profiles import averager, blocks, whitener

LANDMARKS = 1000  # photos against which every other is measured
LOOSENESS = 10  # the C of the logistic regression
MOST_TAUGHT = 20_000  # photos, which bounds memory


def counterfeit_chances(vectors: Array, owner: Array, known: Mapping[int, bool]) -> Array:
    """For every seller, learned from the `known` ones, who must be of both kinds."""
    scaler = StandardScaler()  # or the textures, which vary little, would count for nothing
    for block in blocks(len(owner)):
        scaler.partial_fit(vectors[block])
    photos = scaler.transform(vectors)
    whiten = whitener(photos, owner, damping=3)
    for block in blocks(len(owner)):
        photos[block] = unit(photos[block] @ whiten)
    nearness = Nystroem(gamma=1, n_components=min(LANDMARKS, len(photos)), random_state=0).fit(photos)
    each = max(1, MOST_TAUGHT // len(known))
    taught = np.concatenate([np.flatnonzero(owner == seller)[:each] for seller in known])
    weights = 1 / np.bincount(owner[taught])[owner[taught]]  # a seller counts once, however large their range
    model = LogisticRegression(C=LOOSENESS, max_iter=1000)
    model.fit(nearness.transform(photos[taught]), [known[seller] for seller in owner[taught]], weights / weights.mean())
    odds = [model.decision_function(nearness.transform(photos[block])) for block in blocks(len(owner))]
    return expit(averager(owner) @ np.concatenate(odds))
