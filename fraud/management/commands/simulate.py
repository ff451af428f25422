import math
from argparse import ArgumentParser
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from django.core.management import BaseCommand, CommandError

from fraud.core.simulation import Traffic, simulate
from fraud.files.reviews import AS_THEY_ARE, DATES
from fraud.management.console import check_writable, step, writing


class Command(BaseCommand):
    help = "Write a simulated shop's reviews, with campaigns among them, in the layout that audit_reviews reads."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--out", type=Path, required=True, help="where to write the reviews, as CSV")
        parser.add_argument("--seed", type=int, default=0, help="the same seed gives the same shop")
        parser.add_argument("--reviews", type=int, default=6000, help="honest reviews; campaigns come on top")
        parser.add_argument("--days", type=int, default=365, help="how long the shop runs")

    def handle(self, *, out: Path, seed: int, reviews: int, days: int, **options: Any) -> None:
        if not (1 <= reviews <= 1_000_000 and 7 <= days <= 3650):
            raise CommandError("--reviews must be from 1 to 1,000,000, and --days from 7 to 3,650.")
        check_writable(out)
        with step(self.stderr, "Simulating the shop"):
            traffic = simulate(seed, days=days, reviews=reviews)
        with writing(out):
            _sheet(traffic).to_csv(out, index=False)
        self.stdout.write(
            f"{len(traffic.history):,} simulated reviews written to {out}: {traffic.fake.sum():,} are fakes from "
            f"{len(set(traffic.campaign[traffic.fake]))} campaigns. No real customer wrote any of them."
        )


def _sheet(traffic: Traffic) -> pd.DataFrame:
    history = traffic.history
    parts = [text.rpartition("\n") for text in history.text]
    columns: dict[str, Any] = {"review_id": [f"simulated-{row + 1}" for row in range(len(history))]}
    for name, field in AS_THEY_ARE.items():
        columns[name] = [f"{field}-{key}" if key >= 0 else "" for key in getattr(history, field)]
    for name, field in (DATES | {"email_confirmed_at": "confirmed_at"}).items():
        columns[name] = [_date(at) for at in getattr(history, field)]
    return pd.DataFrame(
        columns
        | {
            "name_changed_at": [";".join(map(_date, times)) or "never" for times in history.renamed_at],
            "rating": history.stars.astype(int),
            "title": [title for title, _, _ in parts],
            "text": [body for _, _, body in parts],
            "verified_purchase": np.where(history.paid == 1, "true", "false"),
            "category": history.category,
            "interests": [";".join(sorted(interests or ())) for interests in history.interests],
            "category_orders": history.category_orders.astype(int),
            "location": history.location,
            "delivery_country": history.delivery_country,
            "label": np.select([traffic.fake, traffic.honest], ["fake", "genuine"], ""),
            "kind": traffic.kind,
        }
    )


def _date(at: float) -> str:
    if math.isfinite(at):
        return f"{datetime.fromtimestamp(at, UTC):%Y-%m-%dT%H:%M:%SZ}"
    return "" if math.isnan(at) else "never"
