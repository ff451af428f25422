"""The contenders that are Naive Bayes."""

from dataclasses import replace

import numpy as np
from scipy.special import expit, logit

from fraud.core.evaluation.metrics import Entry
from fraud.core.evaluation.trial import Trial, sample
from fraud.core.features import TERMS
from fraud.core.fitting import fit
from fraud.core.naive_bayes import Labelled, Model, Table
from fraud.core.shipping import shipped_model

TEXTBOOK_BINS, TEXTBOOK_M = 10, 10.0
FEW = 500  # labels, or a tenth of the training rows if that is fewer
POOL = 50_000  # unlabelled rows that self-training draws on
ROUNDS = (0.1, 0.2, 0.3)  # the share of the pool that it labels for itself


def shipped(trial: Trial) -> Entry:
    scores = expit(shipped_model().log_odds(trial.blind.test))
    return Entry("Shipped model", "What a new shop starts with. It reads no label from this file.", scores)


def weighted(trial: Trial, learned: Model) -> Entry:
    method = "The shop's own learner: the shipped model with bins, counts and weights fitted to the training labels."
    return Entry("Weighted Naive Bayes", method, expit(learned.log_odds(trial.informed.test)))


def textbook(trial: Trial) -> Entry:
    train, tables = trial.informed.train, {}
    for name in TERMS:
        known = train.measurements[name][~np.isnan(train.measurements[name])]
        levels = np.arange(1, TEXTBOOK_BINS) / TEXTBOOK_BINS
        values = np.unique(known)
        cuts = values if len(values) <= TEXTBOOK_BINS else np.unique(np.quantile(known, levels, method="lower"))
        # The lowest value gets a bin of its own, since it often means "none".
        cuts = np.union1d(cuts, values[:2])[1:]
        p = np.full((2, len(cuts) + 1), 1 / (len(cuts) + 1))
        tables[name] = Table((name,), [cuts], p, p * 0)
    model = Model(float(logit(train.fake.mean())), TEXTBOOK_M, tables).counted(train)
    method = f"Every measurement independent, in deciles and at full weight; m = {TEXTBOOK_M:.0f} and a uniform prior."
    return Entry("Textbook Naive Bayes", method, expit(model.log_odds(trial.informed.test)))


def with_few_labels(trial: Trial) -> list[Entry]:
    """Self-training (Yarowsky, 1995), and the model it starts from, which shows what the unlabelled rows add."""
    train, test = trial.blind.train, trial.blind.test
    chosen = sample(train, min(FEW, len(train) // 10), trial.seed)
    few, rest = train.where(chosen), train.where(~chosen)
    pool = rest.where(np.random.default_rng(trial.seed).permutation(len(rest)) < POOL)
    start = model = fit(shipped_model(), few)
    for share in ROUNDS:
        model = start.counted(_with_guesses(few, pool, model, share))
    method = (
        f"The weighted learner with {len(few):,} labels. In {len(ROUNDS)} rounds it labels its surest "
        f"{ROUNDS[-1]:.0%} of {len(pool):,} other training rows and counts those too."
    )
    return [
        Entry("Self-training", method, expit(model.log_odds(test))),
        Entry("Few labels alone", f"The same {len(few):,} labels without self-training.", expit(start.log_odds(test))),
    ]


def _with_guesses(few: Labelled, pool: Labelled, model: Model, share: float) -> Labelled:
    """Guesses keep the classes in the proportion of the true labels, and together weigh as much as those do."""
    ranked = np.argsort(model.log_odds(pool.measurements), kind="stable")
    guesses = max(2, round(share * len(pool)))
    fakes = round(guesses * few.fake.mean())
    rows = np.concatenate([ranked[: guesses - fakes], ranked[len(ranked) - fakes :]])
    return replace(
        few,
        measurements={
            name: np.append(known, pool.measurements[name][rows]) for name, known in few.measurements.items()
        },
        fake=np.append(few.fake, np.arange(guesses) >= guesses - fakes),
        weight=np.append(few.weight, np.full(guesses, len(few) / guesses)),
        author=np.append(few.author, pool.author[rows]),
    )
