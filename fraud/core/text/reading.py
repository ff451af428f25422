"""Runs every detector over a history's texts."""

import numpy as np

from fraud.core.arrays import Array, Measurements
from fraud.core.progress import Advance
from fraud.core.text import adverts, cues, gibberish, machine, usefulness
from fraud.core.text.copies import shingles
from fraud.core.text.words import Text

DETECTORS = [module.DETECTOR for module in (cues, adverts, gibberish, machine, usefulness)]
_BATCH = 500


def read(texts: Array, rows: Array, advance: Advance) -> tuple[Measurements, list[Array]]:
    """Measure the texts of `rows`, and shingle every text. Only a batch is ever split into words at once."""
    present, wanted = np.flatnonzero(texts != None), set(rows.tolist())  # noqa: E711 (elementwise)
    sets = [shingles(Text(""))] * len(texts)
    measured = {name: np.full(len(texts), np.nan) for detector in DETECTORS for name in detector.measurements}
    for start in range(0, len(present), _BATCH):
        batch = {row: Text(texts[row]) for row in present[start : start + _BATCH].tolist()}
        for row, text in batch.items():
            sets[row] = shingles(text)
        if scored := [row for row in batch if row in wanted]:
            for detector in DETECTORS:
                for name, values in detector.read([batch[row] for row in scored]).items():
                    measured[name][scored] = values
        advance(start + len(batch), len(present))
    return {name: values[rows] for name, values in measured.items()}, sets
