"""The named features that a moderator reads. Each module measures one and explains it."""

import numpy as np

from fraud.core.arrays import Measurements
from fraud.core.features import (
    account,
    adverts,
    burst,
    copies,
    disagreement,
    gibberish,
    habits,
    identity,
    interests,
    machine,
    pace,
    purchase,
    ring,
    track_record,
    wording,
)
from fraud.core.view import View

FEATURES = [
    module.FEATURE
    for module in (
        purchase,
        account,
        pace,
        habits,
        disagreement,
        burst,
        identity,
        interests,
        wording,
        adverts,
        gibberish,
        machine,
        copies,
        ring,
        track_record,
    )
]
TERMS = {term.name: term for feature in FEATURES for term in feature.terms}
FLAGS = {flag: rule for feature in FEATURES for flag, rule in feature.flags.items()}


def measure(view: View) -> Measurements:
    # Rounded, so that a value stored with a verdict falls in the same bin when it is read back.
    return {
        name: np.round(np.asarray(values, dtype=float), 6)
        for feature in FEATURES
        for name, values in feature.measure(view).items()
    }
