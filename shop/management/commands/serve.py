from contextlib import ExitStack, suppress
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser, call_command
from django.db import OperationalError, connection, connections
from django.db.migrations.executor import MigrationExecutor

from shop import processes
from shop.models import User

ROLES = ["web", *processes.BACKGROUND]


class Command(BaseCommand):
    help = "Migrate, then run the web server on HOST:PORT, the workers and the scheduler. Ctrl-C stops them."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("roles", nargs="*", help=f"run only these, without migrating: {', '.join(ROLES)}")

    def handle(self, *args: Any, roles: list[str], **options: Any) -> None:
        if unknown := [role for role in roles if role not in ROLES]:
            raise CommandError(f"There is no role called {unknown[0]}. Choose from {', '.join(ROLES)}.")
        chosen = roles or ROLES
        with suppress(KeyboardInterrupt), ExitStack() as stack:
            listener = stack.enter_context(processes.listen(settings.HOST, settings.PORT)) if "web" in chosen else None
            self.prepare_database(migrate=not roles)
            if listener:
                self.advise()
                self.say("Preparing the static files")
            env = processes.collect_static() if listener else {}
            connections.close_all()
            ready = f"Serving {settings.SITE_URL}/ on {settings.HOST}:{settings.PORT}" if listener else "Running"
            processes.run_shop(
                listener,
                [program for role, program in processes.BACKGROUND.items() if role in chosen],
                on_ready=lambda: self.say(f"{ready} ({', '.join(chosen)}). Press Ctrl-C to stop."),
                **env,
            )
        self.say("Stopped.")

    def prepare_database(self, *, migrate: bool) -> None:
        try:
            executor = MigrationExecutor(connection)
        except OperationalError as error:
            raise CommandError(f"Cannot reach the database. Check DATABASE_URL. {error}") from None
        if migrate:
            self.say("Preparing the database")
            call_command("migrate", verbosity=0)
        elif executor.migration_plan(executor.loader.graph.leaf_nodes()):
            raise CommandError("The database is not up to date. Run `migrate` once, on any machine.")

    def advise(self) -> None:
        if not User.objects.filter(is_superuser=True).exists():
            self.say("Nobody can sign in to /admin/ yet. Run `createsuperuser`.")
        if settings.PUBLIC_URL and not settings.TRUSTED_PROXIES:
            self.say("Set TRUSTED_PROXIES, or the scorer and the rate limits will not know customers' addresses.")
        if settings.PUBLIC_URL and "console" in settings.EMAIL_BACKEND:
            self.say("Set EMAIL_URL, or emails will be printed here and not sent.")

    def say(self, message: str) -> None:
        self.stdout.write(message)
        self.stdout.flush()  # or a pipe would hold it back for as long as the shop runs
