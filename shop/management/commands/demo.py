import os
import sys
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import connections

from shop import processes
from shop.demo import seeding
from shop.operations import databases

CONSENT = "no-money-changes-hands"
DEFAULTS = {
    "HF_HUB_OFFLINE": "1",  # or the photo check would download its network unasked
    "PYTHONWARNINGS": "ignore:You're running the worker with superuser",  # in a container, it buries the sign-ins
}


class Command(BaseCommand):
    help = "Serve a seeded shop on 127.0.0.1:PORT, with a worker and a test payment. Ctrl-C stops it."

    def handle(self, *args: Any, **options: Any) -> None:
        if settings.PUBLIC_URL:
            raise CommandError("The demo takes no real payment, so it does not run while PUBLIC_URL is set.")
        if not os.getenv("DATA_DIR") or os.getenv("CANDOR_DEMO") != CONSENT:
            self.restart_as_demo()
        try:
            with processes.listen("127.0.0.1", settings.PORT) as listener:
                self.prepare()
                sign_ins = seeding.issue_sign_ins()
                seeding.announce()
                connections.close_all()
                self.say("Starting the web server, the workers and the scheduler")
                background = [*processes.BACKGROUND.values()]
                variables = {name: os.getenv(name, default) for name, default in DEFAULTS.items()}
                processes.run_shop(listener, background, on_ready=lambda: self.welcome(sign_ins), **variables)
        except KeyboardInterrupt:
            pass
        self.say("Stopped. The next run keeps the data.")

    def restart_as_demo(self) -> None:
        """Settings are read before any command runs, so the demo's own need a new start."""
        folder = settings.DATA_DIR if os.getenv("DATA_DIR") else settings.DATA_DIR / "demo"
        env = processes.environment(DATA_DIR=str(folder), CANDOR_DEMO=CONSENT)
        os.execve(sys.executable, [sys.executable, "-P", "-m", "django", "demo"], env)

    def prepare(self) -> None:
        seeded = seeding.is_seeded()
        if not seeded and not databases.is_unused():
            raise CommandError(
                f"The database {settings.DATABASES['default']['NAME']} holds data that the demo did not create, "
                "and was left alone. Unset DATA_DIR and DATABASE_URL, or point them somewhere empty."
            )
        self.say("Preparing the database")
        call_command("migrate", verbosity=0)
        if not seeded:
            self.say("Loading products, customers, orders and reviews")
            seeding.seed()
        call_command("score_pending")

    def welcome(self, sign_ins: list[tuple[str, str, str]]) -> None:
        accounts = "\n".join(f"  {role:<11}{email:<24}{password}" for role, email, password in sign_ins)
        self.say(
            f"\n  Shop       {settings.SITE_URL}/\n  Moderation {settings.SITE_URL}/admin/\n\n{accounts}\n\n"
            f"The data is in {settings.DATA_DIR}. Press Ctrl-C to stop."
        )

    def say(self, message: str) -> None:
        self.stdout.write(message)
        self.stdout.flush()  # or a pipe would hold it back for as long as the shop runs
