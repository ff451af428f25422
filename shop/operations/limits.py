"""Rate limits. They are counted in the database, so they hold across processes and machines and need no Redis."""

from dataclasses import dataclass
from ipaddress import ip_network
from time import time

from django.db import connection
from django.db.models import F
from django.http import HttpRequest
from django.utils.crypto import salted_hmac

from shop.operations.clients import client_address
from shop.operations.models import Tally

MINUTE, HOUR = 60, 3_600
# One statement, so that parallel requests cannot both take the last turn. The ORM's upsert cannot add.
COUNT = """
    INSERT INTO operations_tally AS tally ("key", used, ends_at) VALUES (%(key)s, 1, %(end)s)
    ON CONFLICT ("key") DO UPDATE SET
        used = CASE WHEN tally.ends_at <= %(now)s THEN 1 ELSE tally.used + 1 END,
        ends_at = CASE WHEN tally.ends_at <= %(now)s THEN %(end)s ELSE tally.ends_at END
    RETURNING used, ends_at
"""


class RateLimited(Exception):
    def __init__(self, limit: "Limit", retry_after: int) -> None:
        super().__init__(f"Too many {limit.what}. Try again in {retry_after} seconds.")
        self.limit, self.retry_after = limit, retry_after


@dataclass(frozen=True)
class Limit:
    """At most `times` in the `seconds` that follow someone's first attempt."""

    what: str  # completes "Too many …", and tells this limit from the others
    times: int
    seconds: int

    def spend(self, who: object) -> None:
        """Count one attempt, or raise RateLimited. Call it outside a transaction, or a rollback takes the count too."""
        now = int(time())
        with connection.cursor() as cursor:
            cursor.execute(COUNT, {"key": self._key(who), "now": now, "end": now + self.seconds})
            used, ends_at = cursor.fetchone()
        if used > self.times:
            raise RateLimited(self, ends_at - now)

    def spend_for_address(self, request: HttpRequest) -> None:
        """An unknown address is not limited, since every customer may be sharing it."""
        if address := client_address(request):
            self.spend(ip_network(f"{address}/64", strict=False) if ":" in address else address)

    def refund(self, who: object) -> None:
        Tally.objects.filter(key=self._key(who), used__gt=0).update(used=F("used") - 1)

    def _key(self, who: object) -> str:
        return salted_hmac(f"shop.operations.limits.{self.what}", str(who), algorithm="sha256").hexdigest()


def forget_ended_windows() -> None:
    Tally.objects.filter(ends_at__lte=time()).delete()


# For each address
SIGN_INS = Limit("attempts to sign in", 30, MINUTE)
REGISTRATIONS = Limit("attempts to register", 20, 10 * MINUTE)
RESETS = Limit("attempts to reset a password", 20, 10 * MINUTE)
# For each email address
WRONG_PASSWORDS = Limit("failed login attempts", 5, 5 * MINUTE)
RESET_EMAILS = Limit("requests for a new password", 5, HOUR)
# For each account
ACCOUNT_CHANGES = Limit("changes to your account", 10, 10 * MINUTE)
REVIEWS = Limit("reviews and edits", 30, HOUR)
CODE_TRIES = Limit("tries of a discount code", 30, 10 * MINUTE)
VOTES = Limit("votes", 60, 10 * MINUTE)
REPORTS = Limit("reports", 20, HOUR)
