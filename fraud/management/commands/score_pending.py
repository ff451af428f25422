from typing import Any

from django.core.management import BaseCommand, CommandError

from fraud.management.console import step
from fraud.scoring import score_pending
from reviews.models import Review, State


class Command(BaseCommand):
    help = "Score every review that is waiting for a verdict, as after loaddata or an outage."

    def handle(self, **options: Any) -> None:
        waiting = Review.objects.filter(state=State.PENDING).count()
        with step(self.stderr, f"Scoring {waiting:,} reviews") as advance:
            scored = score_pending(advance=advance)
        if scored < waiting and Review.objects.filter(state=State.PENDING).exists():
            raise CommandError(f"Only {scored:,} of {waiting:,} reviews could be scored; the errors are above.")
        held = Review.objects.filter(state=State.HELD).count()
        self.stdout.write(f"{scored:,} reviews scored. {held:,} are held for a moderator.")
