import os
import re
import subprocess
import sys

from django.conf import settings
from django.core.management import get_commands


def manage(folder, *arguments, **variables):
    env = {"PATH": os.environ["PATH"], "DATA_DIR": str(folder)} | variables
    command = [sys.executable, settings.BASE_DIR / "manage.py", *arguments]
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=60)


def test_the_overview_names_every_command_of_candors_own(tmp_path):
    ours = {name for name, app in get_commands().items() if app in ("shop", "reviews", "fraud", "transfer", "api")}
    assert ours - set(re.findall(r"\w+", manage(tmp_path).stdout)) == {"loaddata"}


def test_a_command_on_an_empty_database_says_to_migrate(tmp_path):
    result = manage(tmp_path, "create_token", "--user", "owner@example.com")
    assert result.returncode == 1
    assert "Run `manage.py migrate`" in result.stderr
    assert "Traceback" not in result.stderr


def test_a_database_that_cannot_be_opened_is_named(tmp_path):
    result = manage(tmp_path, "migrate", DATABASE_URL=f"sqlite:///{tmp_path}/missing/shop.sqlite3")
    assert result.returncode == 1
    assert "missing/shop.sqlite3 cannot be opened" in result.stderr
