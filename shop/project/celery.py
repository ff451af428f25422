import gc
import os
from typing import Any

from celery import Celery
from celery.signals import task_postrun, task_prerun, worker_ready
from django.db import close_old_connections
from kombu.transport import TRANSPORT_ALIASES

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "shop.project.settings")
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")  # which would import every page into each worker
TRANSPORT_ALIASES["spool"] = "shop.project.spool:Transport"

app = Celery("candor")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks(["shop", "shop.cards", "shop.operations", "reviews"])
app.autodiscover_tasks(related_name="errands")
if not os.getenv("CANDOR_NO_MODELS"):  # the other tasks import the model libraries, which take about 200 MB
    app.autodiscover_tasks()
    app.autodiscover_tasks(related_name="slow_tasks")
app.set_default()  # or a web server's other threads would each see an unconfigured app

# A worker keeps its connection to the database, and replaces a broken or old one as a web process does.
task_prerun.connect(close_old_connections)
task_postrun.connect(close_old_connections)


@worker_ready.connect
def keep_what_is_loaded(**_: Any) -> None:
    """Or each full search for garbage would go through every library, while a review waits."""
    gc.freeze()
