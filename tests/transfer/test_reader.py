import json

import numpy as np
import pytest
from openpyxl import Workbook

from fraud.files.layouts import read_layout
from fraud.files.reviews import read_reviews
from shop.files.sheets import BadFile, read_sheet

FEED_ENTRY = {
    "id": {"label": "91"},
    "title": {"label": "Good"},
    "content": {"label": "Boils fast"},
    "im:rating": {"label": "4"},
    "updated": {"label": "2024-03-01T03:00:00-07:00"},
    "author": {"name": {"label": "ann"}},
}
# The same review, four stars at 10:00 UTC on 1 March 2024, in each layout.
SAMPLES = {
    "judgeme.csv": "title,body,rating,review_date,curated,reviewer_name,reviewer_email,product_id,product_handle\n"
    "Good,Boils fast,4,2024-03-01 10:00:00 UTC,ok,ann,ann@example.com,77,kettle\n",
    "shopify.csv": "product_handle,state,rating,title,author,email,location,body,reply,created_at,replied_at\n"
    "kettle,published,4,Good,ann,ann@example.com,Leeds,Boils fast,,2024-03-01 05:00:00 -0500,\n",
    "yotpo.csv": "Review ID,Review Creation Date,Review Status,Review Score,Review Title,Review Content,"
    "Reviewer Display Name,Reviewer Email,Reviewer Type,Product ID,Product Handle\n"
    "9,2024-03-01T10:00:00Z,Published,4,Good,Boils fast,ann,ann@example.com,verified_buyer,77,kettle\n",
    "woocommerce.csv": "comment_ID,comment_post_ID,comment_author,comment_date,comment_date_gmt,title,comment_content,"
    "comment_approved,comment_parent,rating\n3,77,ann,2024-03-01 11:00,2024-03-01 10:00,Good,Boils fast,1,0,4\n",
    "feed.json": json.dumps({"feed": {"entry": [{"im:name": {"label": "Kettle"}}, FEED_ENTRY]}}),
    "lone.json": json.dumps({"feed": {"entry": FEED_ENTRY}}),
    "candor.csv": "product_name,rating,title,text,created_at\nKettle,4,Good,Boils fast,2024-03-01T10:00Z\n",
}
AT = 1_709_287_200


def saved(folder, content, name="reviews.csv"):
    (folder / name).write_text(content)
    return folder / name


@pytest.mark.parametrize("name", SAMPLES)
def test_the_audit_reads_every_layout_as_it_is(tmp_path, name):
    history = read_reviews(saved(tmp_path, SAMPLES[name], name), labels=False).history
    assert [*zip(history.stars, history.text, history.at, history.product, strict=True)] == [
        (4, "Good\nBoils fast", AT, 0)
    ]


def test_a_workbook_is_read_past_its_cover_and_title_rows(tmp_path):
    book = Workbook()
    book.active.append(["About this export"])
    page = book.create_sheet()
    for row in [[], ["Our reviews"], [None, "Review ID", "Rating"], [None, 1234567890123, 4.0], [], [None, 2, 4.5]]:
        page.append(row)
    book.save(tmp_path / "reviews.xlsx")
    sheet = read_sheet(tmp_path / "reviews.xlsx", ["review_id", "rating"])
    assert sheet.columns["review_id"].tolist() == ["1234567890123", "2"]
    assert (sheet.columns["rating"].tolist(), sheet.lines.tolist()) == (["4", "4.5"], [4, 6])


def test_an_unknown_header_is_offered_for_mapping(tmp_path):
    path = saved(tmp_path, "Our reviews\nSterne;Wörter\n4;Gut\n")
    with pytest.raises(BadFile, match="--map") as refusal:
        read_reviews(path, labels=False)
    assert refusal.value.header == ["Sterne", "Wörter"]
    history = read_reviews(path, labels=False, mapping={"rating": "sterne", "text": "Wörter"}).history
    assert (history.stars[0], history.text[0]) == (4, "Gut")


def test_every_problem_is_kept_under_the_files_own_column_name(tmp_path):
    with pytest.raises(BadFile, match="and 10 more problems") as refusal:
        read_reviews(saved(tmp_path, "Review Score,Review Content\n" + "9,Good\n" * 60), labels=False)
    assert len(refusal.value.problems) == 60
    assert refusal.value.problems[-1].startswith("line 61, column review_score: '9'")


def test_one_date_on_every_row_is_unknown_to_the_audit(tmp_path):
    path = saved(tmp_path, "product_id,rating,created_at\n" + "kettle,5,2024-03-01 10:00\n" * 30)
    assert np.isnan(read_reviews(path, labels=False).history.at).all()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [("a.json", "{", "not valid JSON"), ("a.json", "[]", "not an App Store feed"), ("a.xlsx", "a,b", "not an Excel")],
)
def test_a_file_that_is_not_what_its_name_says_is_refused(tmp_path, name, content, cause):
    with pytest.raises(BadFile, match=cause):
        read_reviews(saved(tmp_path, content, name), labels=False)


def test_woocommerce_answers_survive_when_comments_are_mapped_to_titles(tmp_path):
    path = saved(tmp_path, "comment_ID,comment_parent,comment_content,rating\n1,0,Good,5\n2,1,Thanks,\n")
    _, sheet = read_layout(path, ["title", "text"], {"title": "comment_content"})
    assert (list(sheet.columns["title"]), list(sheet.columns["reply"])) == (["Good"], ["Thanks"])
