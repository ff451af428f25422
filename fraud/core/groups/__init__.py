"""Campaigns as groups of reviews: rings of accounts, and bursts on a product."""

from dataclasses import replace

import numpy as np

from fraud.core.groups.bursts import find_bursts
from fraud.core.groups.found import Found
from fraud.core.groups.rings import find_rings
from fraud.core.history import History

GROUP_COLUMNS = ("ring_accounts", "ring_products", "ring_joined", "burst_accounts")


def find_groups(history: History) -> list[Found]:
    return [*find_rings(history), *find_bursts(history)]


def with_groups(history: History, groups: list[Found]) -> History:
    """The history with each review's part in these groups filled in."""
    columns = {name: np.full(len(history), np.nan) for name in GROUP_COLUMNS}
    for group in groups:
        for name, values in group.columns.items():
            columns[name][group.rows] = values
    return replace(history, **columns)
