"""Train the LSTM and a bag-of-words baseline on the same rows, and test both on the rest."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from fraud.core.arrays import Array
from fraud.core.evaluation.metrics import Confusion
from fraud.core.lstm.designs import Design
from fraud.core.lstm.network import Network
from fraud.core.lstm.splits import Corpus, Round
from fraud.core.lstm.tokens import Tokens
from fraud.core.lstm.training import train
from fraud.core.progress import Step
from fraud.core.text.words import WORD, Text


@dataclass(frozen=True)
class Study:
    network: Network  # of the last round
    report: dict[str, Any]  # docs/lstm.md gives its form


def study(design: Design, corpus: Corpus, rounds: list[Round], *, seed: int, step: Step) -> Study:
    tokens, fake = [Tokens.of(Text(text)) for text in corpus.texts], corpus.fake
    lstm, baseline, records = np.zeros(len(fake)), np.zeros(len(fake)), []
    for number, rows in enumerate(rounds, 1):
        with step(f"Training, round {number} of {len(rounds)}") as advance:
            trained = train(design, tokens, fake, rows.training, rows.validation, seed=seed, on_epoch=advance)
            lstm[rows.test] = trained.network.score([tokens[row] for row in rows.test])
            baseline[rows.test] = _baseline(corpus, rows)
        sizes = {side: len(part) for side, part in vars(rows).items()}
        records.append(sizes | {"kept_epoch": trained.kept, "epochs": [*map(asdict, trained.epochs)]})
    trained.network.remember(corpus.texts[np.concatenate([rows.training, rows.validation])])
    tested = np.concatenate([rows.test for rows in rounds])
    figures = {name: _figures(fake[tested], of[tested]) for name, of in (("lstm", lstm), ("baseline", baseline))}
    about = {"design": asdict(design), "seed": seed, "reviews": len(fake), "left_out": corpus.left_out}
    return Study(trained.network, figures | about | {"tested": len(tested), "rounds": records})


def _baseline(corpus: Corpus, rows: Round) -> Array:
    """It has no use for validation rows, so it trains on those too."""
    known = np.concatenate([rows.training, rows.validation])
    model = make_pipeline(
        TfidfVectorizer(token_pattern=WORD, ngram_range=(1, 2), sublinear_tf=True, max_features=50_000),
        LogisticRegression(C=10, class_weight="balanced", solver="liblinear", random_state=0),
    )
    return model.fit(corpus.texts[known], corpus.fake[known]).decision_function(corpus.texts[rows.test])


def _figures(fake: Array, scores: Array) -> dict[str, Any]:
    counts = Confusion.of(fake, scores >= 0)
    matrix = [[counts.genuine_published, counts.genuine_held], [counts.fakes_missed, counts.fakes_held]]
    rates = {"accuracy": counts.accuracy, "precision": counts.precision or 0, "recall": counts.recall, "f1": counts.f1}
    return {name: round(rate, 4) for name, rate in rates.items()} | {"confusion_matrix": matrix}
