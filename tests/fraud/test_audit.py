import gzip

import pytest
from django.core.management import CommandError

from shop.files import sheets

CLEAN = """review_id,reviewer_id,product_id,rating,created_at,text,verified_purchase,account_created_at
r1,a,kettle,5,2024-03-25,"Très bon café; boils fast, pours well",true,2023-01-02
r2,b,kettle,1,2024-04-03,Leaks,false,2024-04-03
r3,a,mug,4,2024-05-01,Sturdy,true,2023-01-02
"""


def dated(*spellings):
    text = CLEAN
    for iso, spelling in zip(["2024-03-25", "2024-04-03", "2024-05-01", "2023-01-02"], spellings, strict=True):
        text = text.replace(iso, spelling)
    return text


def test_writes_a_row_for_each_review_in_file_order_without_a_database(audit):
    header, *rows = CLEAN.splitlines()
    scored = audit("\n".join([header, *reversed(rows)]))
    assert [row["review_id"] for row in scored] == ["r3", "r2", "r1"]
    assert list(scored[0]) == ["review_id", "fake_probability", "verdict", "flags", "reasons"]
    assert "has not bought the product" in scored[1]["reasons"]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";").replace("fast;", "fast,").replace(";5;", ";5,0;"),
        CLEAN.replace(",", "\t").replace("fast\t", "fast,"),
        CLEAN.replace("review_id,reviewer_id", "Review ID, REVIEWER_ID").replace("true", "Yes"),
        "Reviews, spring 2024\n\n" + CLEAN.replace("\nr2", "\n,,,,,,,\n\nr2"),
        dated("25/03/2024", "03/04/2024", "01/05/2024", "02/01/2023"),
        dated("3/25/24", "4/3/24", "5/1/24", "1/2/23"),
        dated("25 March 2024", '"Apr 3, 2024"', "2024/05/01", "2023年1月2日"),
        dated("45376", "45385", "45413", "44928"),
    ],
)
def test_a_file_as_people_save_it_scores_like_a_clean_one(audit, saved):
    assert audit(saved) == audit(CLEAN)


def test_reads_a_gzipped_file(audit):
    assert audit(gzip.compress(CLEAN.encode()), name="reviews.csv.gz") == audit(CLEAN)


def test_ambiguous_dates_need_an_option(audit):
    text = "rating,created_at\n5,01/02/2024\n"
    with pytest.raises(CommandError, match=r"line 2, column created_at: '01/02/2024' could be day first.*--date-order"):
        audit(text)
    assert len(audit(text, "--date-order", "day-first")) == 1


def test_every_bad_cell_is_named_by_line_and_column(audit):
    text = 'review_id,rating,text,ip,created_at\n1,5,"two\nlines",,March\n2,7,,,\n3,4,,nowhere,\n3,4,,,\n5,4,,,,extra\n'
    with pytest.raises(CommandError) as refusal:
        audit(text)
    assert [line.split(":")[0] for line in str(refusal.value).splitlines()[1:]] == [
        "line 2, column created_at",
        "line 4, column rating",
        "line 5, column ip",
        "line 6, column review_id",
        "line 7",
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [("", "empty"), ("a,b\n1,2\n", "no header"), ('text,rating\n"open,5\n', "line 2.*quotation mark")],
)
def test_an_unreadable_file_is_refused_with_its_cause(audit, content, cause):
    with pytest.raises(CommandError, match=cause):
        audit(content)


def test_a_file_past_the_limit_is_refused(audit, monkeypatch):
    monkeypatch.setattr(sheets, "MOST_BYTES", 1_000)
    with pytest.raises(CommandError, match="larger than"):
        audit(gzip.compress(CLEAN.encode() * 100), name="reviews.csv.gz")


def test_a_header_alone_gives_no_rows(audit):
    assert audit(CLEAN.splitlines()[0]) == []


def test_an_id_never_becomes_a_spreadsheet_formula(audit):
    assert [row["review_id"] for row in audit("review_id,rating\n=1+1,5\n-7,4\n")] == ["'=1+1", "-7"]


def test_labels_are_read_only_to_learn(audit):
    rows = [f"{n},{1 + n % 2 * 4},{'' if n < 2 else ['genuine', 'fake'][n % 2]}" for n in range(400)]
    text = "\n".join(["reviewer_id,rating,label", *rows])
    assert [row["verdict"] for row in audit(text)[:2]] == ["publish", "publish"]
    assert [row["verdict"] for row in audit(text, "--learn")[:2]] == ["publish", "hold"]
    with pytest.raises(CommandError, match="needs a label column"):
        audit(CLEAN, "--learn")


def test_a_proxy_address_is_not_a_shared_network(audit):
    def scores(ip):
        rows = "".join(f"{n},p,2024-03-01T10:0{n}Z,5,{ip}\n" for n in range(9))
        return audit("reviewer_id,product_id,created_at,rating,ip\n" + rows)

    assert scores("127.0.0.1") == scores("10.0.0.8") == scores("") != scores("203.0.113.9")
