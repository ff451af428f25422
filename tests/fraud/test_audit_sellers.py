import csv
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from PIL import ImageOps

from tests.fraud.core.test_photos import drawing


@pytest.fixture
def audit(tmp_path):
    drawing(1).save(tmp_path / "one.jpg")
    drawing(2).save(tmp_path / "two.png")
    ImageOps.mirror(drawing(1)).save(tmp_path / "copy.webp")
    (tmp_path / "cut.jpg").write_bytes((tmp_path / "one.jpg").read_bytes()[:900])

    def run(text, *flags):
        (tmp_path / "photos.csv").write_text(text)
        out = tmp_path / "sellers.csv"
        call_command("audit_sellers", tmp_path / "photos.csv", "--out", out, *flags, stderr=StringIO())
        return {row["seller_id"]: row for row in csv.DictReader(out.read_text().splitlines())}

    return run


PHOTOS = "file,seller_id,label\none.jpg,007,fake\ntwo.png,bob,genuine\ncopy.webp,=eve,\n"


@pytest.mark.deep
def test_a_flipped_photo_links_two_sellers_and_labels_wait_for_learn(audit):
    rows = audit(PHOTOS)
    assert {seller: row["shares_photos_with"] for seller, row in rows.items()} == {
        "007": "'=eve",
        "bob": "",
        "'=eve": "007",
    }
    assert rows["'=eve"]["most_like"] == "007"
    assert {row["counterfeit_probability"] for row in rows.values()} == {""}


@pytest.mark.deep
def test_a_seller_with_a_counterfeiters_photo_is_suspected(audit):
    rows = audit(PHOTOS, "--learn")
    assert float(rows["'=eve"]["counterfeit_probability"]) > 0.5 > float(rows["bob"]["counterfeit_probability"])


def test_every_missing_or_broken_picture_is_named_with_its_line(audit, tmp_path):
    with pytest.raises(CommandError, match=r"line 3.*'gone.jpg' is not a file.*\nline 4.*'cut.jpg'.*damaged"):
        audit("Photo;Seller ID\none.jpg;a\ngone.jpg;b\ncut.jpg;c\n", "--map", "file=Photo")
    assert not (tmp_path / "sellers.csv").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("file,shop\none.jpg,a\n", "no column named seller_id"),
        ("file,seller_id\n", "lists no photos"),
        ("file,seller_id\none.jpg,\n", "line 2, column seller_id: '' is empty"),
        ("file,seller_id\none.jpg,a;b\n", "line 2.*semicolon"),
        ("file,seller_id,label\none.jpg,a,maybe\n", "line 2.*is not fake"),
        ("file,seller_id,label\none.jpg,a,fake\ntwo.png,a,genuine\n", "line 3.*contradicts"),
        ("file,seller_id,label\none.jpg,a,fake\ntwo.png,b,\n", "both fake and genuine"),
    ],
)
def test_a_faulty_file_is_refused_with_the_cause(audit, text, message):
    with pytest.raises(CommandError, match=message):
        audit(text, "--learn")


def test_without_the_extra_it_says_what_to_install(audit, monkeypatch):
    monkeypatch.setattr("fraud.deep.has_deep", lambda: False)
    with pytest.raises(CommandError, match=r"pip install '\.\[deep\]'"):
        audit(PHOTOS)


@pytest.mark.deep
def test_a_result_that_cannot_be_written_names_the_cause(audit, tmp_path):
    (tmp_path / "sellers.csv").symlink_to(tmp_path / "missing" / "sellers.csv")
    with pytest.raises(CommandError, match="cannot be written: No such file"):
        audit(PHOTOS)
