from typing import Any

from django.core.management import BaseCommand, CommandError

from fraud.grouping import refresh_groups
from fraud.management.console import step
from fraud.scoring.reviews import rescore_stale, score_pending
from fraud.slow_tasks.learning import recount
from reviews.models import Review, State


class Command(BaseCommand):
    help = (
        "Look for campaigns and score every review that is pending or has new evidence, as after loaddata or an outage."
    )

    def handle(self, **options: Any) -> None:
        waiting = Review.objects.filter(state=State.PENDING).count()
        with step(self.stderr, "Looking for campaigns"):
            refresh_groups()
        with step(self.stderr, f"Scoring {waiting:,} reviews") as advance:
            scored = score_pending(advance=advance)
        with step(self.stderr, "Weighing new evidence"):
            recount()
            while rescore_stale():
                pass
        if scored < waiting and Review.objects.filter(state=State.PENDING).exists():
            raise CommandError(f"Only {scored:,} of {waiting:,} reviews could be scored; the errors are above.")
        held = Review.objects.filter(state=State.HELD).count()
        self.stdout.write(f"Reviews scored: {scored:,}. Held for a moderator: {held:,}.")
