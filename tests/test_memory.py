"""The processes that score nothing stay small, because they never import a model library."""

import json
import subprocess
import sys

from tests.test_access import address, named_urls, shop  # noqa: F401 (a fixture)
from tests.workers import worker_environment

LIBRARIES = {"numpy", "pandas", "scipy", "sklearn", "nltk", "torch", "transformers"}
VISIT = """
from shop.project.wsgi import application
from django.test import Client
from fraud.admin import lab
from shop.models import User

lab.ANSWER_WITHIN = 0.1  # no worker is there to answer
visits, shown = json.load(sys.stdin), 0
for person, urls in visits:
    client = Client(headers={"Host": "localhost"})
    client.force_login(User.objects.get(pk=person))
    for url in urls:
        response = client.get(url)
        response = client.post(url) if response.status_code == 405 else response
        shown += response.status_code == 200 and bool(response.getvalue())
assert shown > sum(len(urls) for _, urls in visits) / 2, shown
"""


def libraries_after(code, tmp_path, given=None, **variables):
    script = f"import json, sys\n{code}\nprint(*sys.modules)"
    env = worker_environment("") | {"DATA_DIR": str(tmp_path)} | variables
    done = subprocess.run(
        [sys.executable, "-c", script], env=env, input=json.dumps(given), text=True, capture_output=True
    )
    assert done.returncode == 0, done.stderr
    return LIBRARIES & set(done.stdout.split())


def test_a_web_process_has_no_model_library_after_every_page(transactional_db, shop, tmp_path):  # noqa: F811
    people, arguments = shop
    urls = [address(*url, arguments) for url in named_urls()]
    customers = [url for url in urls if not url.startswith("/admin/")]
    admins = [url for url in urls if url.startswith("/admin/")]
    visits = [(people["customer"].pk, customers), (people["admin"].pk, admins)]
    assert libraries_after(VISIT, tmp_path, visits) == set()


def test_the_scheduler_and_the_errand_worker_start_with_no_model_library(db, tmp_path):
    code = "from shop.project.celery import app; app.loader.init_worker(); import shop.operations.schedule"
    assert libraries_after(code, tmp_path, CANDOR_NO_MODELS="1") == set()
