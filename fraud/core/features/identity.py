"""The network, device and address that the author shares with other reviewers."""

import numpy as np

from fraud.core.arrays import DAY, Array, Measurements
from fraud.core.features.terms import Feature, Judgement, Term, some
from fraud.core.view import View


def measure(view: View) -> Measurements:
    history, rows, network = view.history, view.rows, view.along("network")

    def same_stand(own: Array, other: Array) -> Array:
        return (history.product[other] == history.product[own]) & (view.side[other] == view.side[own])

    accounts = network.distinct(history.reviewer)
    allies = network.within(30 * DAY).distinct(history.reviewer, same_stand)
    # On a carrier's address most accounts have nothing to do with any one product.
    allies = np.where(history.product[rows] >= 0, allies * (allies >= accounts / 2), np.nan)
    home, delivery = history.location[rows], history.delivery_country[rows]
    return {
        "network_accounts": accounts,
        "network_allies": allies,
        "network_stars": np.where(accounts > 0, network.mean(history.stars), np.nan),
        "device_accounts": view.along("device").distinct(history.reviewer),
        "address_accounts": view.along("address").distinct(history.reviewer),
        "delivered_abroad": np.where(home.astype(bool) & delivery.astype(bool), home != delivery, np.nan),
    }


FEATURE = Feature(
    "Shared identity",
    measure,
    [
        Term(
            "network_accounts",
            lambda n: f"The network is shared with {some(n, 'other reviewer')}",
            given=("stars",),
            others_can_move=True,
        ),
        Term(
            "network_stars",
            lambda mean: f"Other reviews from the network average {mean:.1f} stars",
            given=("stars",),
            others_can_move=True,
        ),
        Term(
            "network_allies",
            lambda n: (
                f"{some(n, 'other account').capitalize()} on the same network rated this product the same way"
                if n
                else "No group on the same network rated this product the same way"
            ),
            Judgement(
                [1, 2, 4, 7],
                given_edges=[1],
                genuine=[[96.5, 2.5, 0.7, 0.2, 0.1], [97.5, 2, 0.42, 0.06, 0.02]],
                fake=[[84, 3, 3, 4, 6], [70, 4, 6, 8, 12]],
            ),
            given=("thinness",),
        ),
        # A household of four stays in the first two bins.
        Term(
            "device_accounts",
            lambda n: f"The device is shared with {some(n, 'other reviewer')}",
            Judgement([1, 4, 6], genuine=[96, 3.96, 0.03, 0.01], fake=[82, 7, 4, 7]),
        ),
        Term(
            "address_accounts",
            lambda n: f"The delivery address is shared with {some(n, 'other reviewer')}",
            Judgement([1, 4, 6], genuine=[93, 6.7, 0.2, 0.1], fake=[84, 8, 3, 5]),
        ),
        Term(
            "delivered_abroad",
            lambda yes: f"The order went {'outside' if yes else 'to'} the author's home country",
            Judgement([1], genuine=[96, 4], fake=[92, 8]),
        ),
    ],
)
