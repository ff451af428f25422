import csv
from io import StringIO

import pytest
from django.core.management import call_command


@pytest.fixture
def audit(tmp_path):
    """Runs audit_reviews on a file's text or bytes, and returns the rows it wrote."""

    def run(content, *flags, name="reviews.csv"):
        source, result = tmp_path / name, tmp_path / "scores.csv"
        source.write_bytes(content if isinstance(content, bytes) else content.encode())
        call_command("audit_reviews", source, "--out", result, *flags, stdout=StringIO(), stderr=StringIO())
        with result.open(newline="", encoding="utf-8") as rows:
            return list(csv.DictReader(rows))

    return run
