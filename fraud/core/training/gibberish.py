"""Builds the transition matrices and the table of spelling that the gibberish detector ships with."""

from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd

from fraud.core.text.detector import SHIPPED
from fraud.core.text.mashing import is_latin, learn_spelling
from fraud.core.text.tagging import tag
from fraud.core.text.transitions import Transitions
from fraud.core.text.words import Text

COMMON_WORDS = {"english": 700, "chinese": 200}


def build(read: Callable[[str], pd.DataFrame]) -> None:
    """`read` gives a data set's train rows."""
    shoppers, guests = (
        read(name).query("label == 'genuine'") for name in ("machine_written", "machine_written_languages")
    )
    texts = [Text(raw) for raw in (*shoppers.text, *guests.text)]
    # Each word counts once, so that English does not drown the other languages.
    arrays = {"spelling": learn_spelling(sorted({word for text in texts for word in text.words if is_latin(word)}))}
    for language in COMMON_WORDS:
        learned = learn(language, texts)
        arrays |= {f"{language}_states": learned.states, f"{language}_information": learned.information}
    np.savez_compressed(SHIPPED / "gibberish.npz", allow_pickle=False, **arrays)


def learn(language: str, texts: Iterable[Text]) -> Transitions:
    found = [tagged for tagged in map(tag, texts) if tagged and tagged.language == language]
    return Transitions.learn(found, COMMON_WORDS[language])
