"""The shipped model on simulated shops, and a replay of moderators teaching it: python -m tests.benchmarks.campaigns"""

from dataclasses import replace

import numpy as np
import pandas as pd
from rich.progress import track

from fraud.core.features import measure
from fraud.core.groups import find_groups, with_groups
from fraud.core.learning import refit
from fraud.core.naive_bayes import Labelled
from fraud.core.shipping import shipped_model
from fraud.core.simulation import USUAL_KINDS, simulate
from fraud.core.verdicts import Scores
from fraud.core.view import View

SPOT_CHECKS, WRONG = 0.03, 0.05
WITH_A_QUIET_ONE = dict.fromkeys(USUAL_KINDS, 2) | {"quiet": 2}


def measured(traffic):
    return measure(View.whole(with_groups(traffic.history, find_groups(traffic.history))))


def outcomes(traffic, model=None, measurements=None):
    held = Scores(model or shipped_model(), measurements or measured(traffic)).probability >= 0.5
    columns = {name: getattr(traffic, name) for name in ("kind", "campaign", "wave", "honest", "fake")}
    return pd.DataFrame(columns | {"held": held, "stars": traffic.history.stars})


def replay(traffic, *, seed=0, rounds=12):
    """The model after moderators have decided, round by round, what it held and a sample of the rest.

    No wording is taught: simulated texts come from one small grammar, which would flatter the result.
    """
    rng, measurements, size = np.random.default_rng(seed), measured(traffic), len(traffic.history)
    said_fake = traffic.fake ^ (rng.random(size) < WRONG)
    everything = Labelled(measurements, said_fake.astype(int), np.ones(size), traffic.history.reviewer)
    weight, sampled = np.zeros(size), rng.random(size) < SPOT_CHECKS
    version = model = shipped_model()
    for rows in np.array_split(np.arange(size), rounds):
        held = model.log_odds(measurements)[rows] >= 0
        weight[rows] = np.where(held, SPOT_CHECKS, sampled[rows])
        labelled = replace(everything, weight=weight).where(weight > 0)
        if (result := refit(shipped_model(), version, labelled, np.full(len(labelled), None), 0.5)) and result.no_worse:
            version = result.model
        model = version.counted(labelled)
    return model


def summary(table):
    honest, quiet = table[table.honest], table.kind == "quiet"
    return {
        "honest held": honest.held.mean(),
        "usual fakes held": table.held[table.fake & ~quiet].mean(),
        "quiet fakes held": table.held[quiet].mean(),
        "mistakes": (table.held != table.fake)[table.honest | table.fake].mean(),
    }


def before_and_after(seed, reviews=20_000):
    """Judged on another shop's year, which neither model has seen."""
    learned = replay(simulate(seed, reviews=reviews, campaigns=WITH_A_QUIET_ONE | {"quiet": 3}), seed=seed)
    unseen = simulate(seed + 1000, campaigns=WITH_A_QUIET_ONE)
    measurements = measured(unseen)
    return [summary(outcomes(unseen, model, measurements)) for model in (shipped_model(), learned)]


if __name__ == "__main__":
    seeds = range(100, 120)
    shops = pd.concat(outcomes(simulate(seed)).assign(seed=seed) for seed in track(seeds, "Simulating"))
    each = shops[shops.fake].groupby(["kind", "seed", "campaign"]).held.mean()
    kinds = shops.groupby("kind").held.agg(reviews="size", held="mean")
    print(kinds.assign(campaigns_nine_tenths_held=(each >= 0.9).groupby("kind").mean()).round(4))
    honest = shops[shops.honest]
    print(f"Honest: {honest.held.mean():.4f}; with one or two stars: {honest.held[honest.stars <= 2].mean():.4f}")
    print(f"Worst mailing: {honest[honest.kind == 'mailing'].groupby(['seed', 'wave']).held.mean().max():.4f}")
    replays = [before_and_after(seed) for seed in track(seeds[:5], "Replaying")]
    print(
        pd.concat({seed: pd.DataFrame(pair, ["before", "after"]) for seed, pair in zip(seeds, replays, strict=False)})
    )
