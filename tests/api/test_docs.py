import os
import re
import shlex
import subprocess
from io import StringIO

from django.conf import settings
from django.core.management import call_command

from fraud.models import ClientReview
from reviews.models import Decision
from tests.factories import make_customer, make_moderator, make_paid_order, make_product


def test_the_examples_in_the_manual_run(live_server):
    customer, moderator = make_customer(email="customer1@example.com"), make_moderator()
    moderator.email = "moderator@example.com"
    moderator.save()
    make_paid_order(customer, make_product(slug="gooseneck-kettle"))
    script = "".join(re.findall(r"```sh\n(.*?)```", (settings.BASE_DIR / "docs/api.md").read_text(), re.DOTALL))
    # The command runs here, where the test's database is.
    script = re.sub(r"\$\(candor (.*)\)", lambda found: call_command(*shlex.split(found[1]), stdout=StringIO()), script)
    environment = {"PATH": os.environ["PATH"], "API": f"{live_server.url}/api/v1"}
    run = subprocess.run(["bash", "-euo", "pipefail", "-c", script], env=environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    assert '"advert"' in run.stdout
    assert dict(ClientReview.objects.values_list("review_id", "is_fake")) == {"r1": True, "r2": None}
    assert customer.orders.latest("pk").total == 40
    assert [entry.action for entry in Decision.objects.order_by("pk")] == ["reject", "undo"]
