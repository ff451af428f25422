import os

from celery import Celery
from kombu.transport import TRANSPORT_ALIASES

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "shop.project.settings")
TRANSPORT_ALIASES["spool"] = "shop.project.spool:Transport"

app = Celery("candor")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks(["shop", "shop.cards", "shop.operations", "reviews"])
app.autodiscover_tasks(related_name="errands")
if not os.getenv("CANDOR_NO_MODELS"):  # the other tasks import the model libraries, which take about 200 MB
    app.autodiscover_tasks()
    app.autodiscover_tasks(related_name="slow_tasks")
app.set_default()  # or a web server's other threads would each see an unconfigured app
