import io
import re

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from django.utils.html import strip_tags

from fraud.core.groups.found import Found
from fraud.core.history import History
from fraud.reports.audit import Audit, report


def page_for(products, stars, probability, groups=(), **columns):
    size = len(products)
    history = History.of(size, {"product": products, "stars": stars, **columns})
    names, reasons = np.array(products, dtype=object), [["It is a copy."]] * size
    return report(Audit(history, np.arange(size), names, np.array(probability), reasons, list(groups)), source="a.csv")


def cells_of(page, product):
    return re.findall(r"<td>(.*?)</td>", re.search(rf'"row">{product}</th>.*', page)[0])


def run(tmp_path, content, *flags):
    (tmp_path / "in.csv").write_text(content)
    call_command("audit_reviews", tmp_path / "in.csv", *flags, stdout=io.StringIO(), stderr=io.StringIO())


def test_rates_each_product_with_and_without_its_suspect_reviews():
    page = page_for(["kettle"] * 4 + ["mug"], [5, 2, 2, None, 1], [0.9, 0.1, 0.2, 0.1, 0.7])
    assert cells_of(page, "kettle") == ["3.00", "2.00", "-1.00", "1", "4"]
    assert cells_of(page, "mug") == ["1.00", "none", "", "1", "1"]
    assert re.findall(r"Chance of being fake: (\d+)%", page) == ["90", "70"]


def test_a_campaign_has_its_evidence_dates_and_timeline():
    burst = Found("burst", np.arange(1, 4), {}, ["3 came from new accounts"])
    page = page_for(["kettle"] * 4, [2, 5, 5, 5], [0, 1, 1, 0], [burst], at=[0, 90_000, 90_060, 180_000])
    for words in ("3 reviews, 2 of them suspect", "3 came from new accounts", "2 January 1970 to 3 January 1970"):
        assert words in page
    assert "Hours from its first review" in page


def test_stays_small_however_much_is_suspect():
    size = 20_000
    groups = [Found("ring", rows, {}, []) for rows in np.arange(size).reshape(-1, 20)]
    products, texts = [f"{n} " * 50 for n in range(size)], ["word " * 2_000] * size
    page = page_for(products, [5] * size, [1.0] * size, groups, at=np.arange(size), text=texts)
    assert len(page) < 300_000
    assert "500 of 20,000 products" in page


def test_the_command_writes_a_self_contained_page_that_names_products_as_text(tmp_path):
    rows = "product_id,product_name,rating,created_at\n1,<b>Kettle</b>,5,2024-05-01\n2,Mug,1,2024-03-01\n"
    run(tmp_path, rows, "--report", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    assert (cells_of(page, "&lt;b&gt;Kettle&lt;/b&gt;")[0], cells_of(page, "Mug")[0]) == ("5.00", "1.00")
    assert not re.search(r"src=|href=|url\(", page)


@pytest.mark.parametrize(("content", "total"), [("text\nFine\n", "of 1 review"), ("text\n", "of 0 reviews")])
def test_reports_on_a_file_with_next_to_nothing_in_it(tmp_path, content, total):
    run(tmp_path, content, "--report", tmp_path / "report.html", "--out", tmp_path / "scores.csv")
    assert total in strip_tags((tmp_path / "report.html").read_text())
    assert (tmp_path / "scores.csv").exists()


def test_needs_somewhere_to_write(tmp_path):
    with pytest.raises(CommandError, match="--out, --report or both"):
        run(tmp_path, "text\nFine\n")


@pytest.mark.parametrize("flag", ["--out", "--report"])
def test_a_result_that_cannot_be_written_names_the_cause(tmp_path, flag):
    (tmp_path / "result").symlink_to(tmp_path / "missing" / "result")
    with pytest.raises(CommandError, match="cannot be written: No such file"):
        run(tmp_path, "text\nFine\n", flag, tmp_path / "result")


def test_a_column_that_the_audit_ignores_cannot_stop_the_report(tmp_path):
    run(tmp_path, "product_id,rating,label,label\nmug,4,new,sale\n", "--report", tmp_path / "report.html")
    assert cells_of((tmp_path / "report.html").read_text(), "mug")[0] == "4.00"
