import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from fraud.core.photos import Finding, assess, encode, profiles, reuse, reused
from fraud.core.photos.codes import WIDTH, code_of
from fraud.core.photos.encoder import as_seen


def drawing(seed):
    rng, image = np.random.default_rng(seed), Image.new("RGB", (240, 200), "tan")
    for _ in range(90):
        (x, y), size = rng.integers(-20, 220, 2), rng.integers(10, 60)
        shape = rng.choice(["ellipse", "rectangle"])
        getattr(ImageDraw.Draw(image), shape)((x, y, x + size, y + size), fill=tuple(rng.integers(0, 256, 3)))
    return image


def watermarked(image):
    ImageDraw.Draw(image).text((15, 80), "Closing down sale", font_size=22)
    return image


def alike(*images):
    """Codes with one vector, so that only the thumbnails can tell them apart."""
    return [code_of(np.ones(WIDTH), image) for image in images]


def market(styles, photos=8):
    """Sellers whose vectors scatter about that of their style."""
    rng, blank = np.random.default_rng(0), Image.new("L", (8, 8))
    centres = {style: rng.normal(size=WIDTH) for style in styles.values()}
    sellers = [seller for seller in styles for _ in range(photos)]
    return [code_of(centres[styles[seller]] + rng.normal(0, 0.5, WIDTH), blank) for seller in sellers], sellers


EDITS = {
    "flip": ImageOps.mirror,
    "crop": lambda image: image.crop((35, 10, 225, 170)),
    "tilt": lambda image: image.rotate(-13),
    "quarter turn": lambda image: image.rotate(90, expand=True),
    "watermark": watermarked,
    "flip, crop and darken": lambda image: ImageOps.crop(ImageOps.mirror(image), 20).point(lambda level: level * 0.7),
}


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize("seed", range(3))
def test_an_edited_copy_is_found_and_a_different_picture_is_not(edit, seed):
    codes = alike(drawing(seed), drawing(seed + 10), EDITS[edit](drawing(seed)))
    assert [sorted(match[:2]) for match in reused(codes, "abc")] == [[0, 2]]


def test_sellers_may_reuse_their_own_photos():
    assert reused(alike(drawing(1), drawing(1), drawing(2)), "aab") == []


def test_blank_pictures_match_nothing():
    assert reused(alike(*[Image.new("RGB", (50, 50), colour) for colour in ("white", "white", "black")]), "abc") == []


def test_only_new_photos_are_looked_up():
    codes = alike(drawing(1), drawing(1), drawing(2), drawing(2))
    assert reused(codes, "abcd", only=[3]) == [(3, 2, pytest.approx(1, abs=0.01))]


def test_a_photo_that_six_sellers_share_links_each_of_the_fifteen_pairs_once(monkeypatch):
    monkeypatch.setattr(reuse, "BLOCK", 12)
    assert len(reused(alike(drawing(1)) * 6, "abcdef")) == 15


def test_a_second_account_is_linked_and_strangers_are_not():
    findings = assess(*market({"old": 0, "new": 0, "c": 1, "d": 2, "e": 3, "f": 4}), {})
    assert {seller: f.most_like for seller, f in findings.items() if f.same_person} == {"old": "new", "new": "old"}


def test_two_photos_each_are_too_few_to_suggest_one_person():
    finding = assess(*market({"old": 0, "new": 0, "c": 1, "d": 2, "e": 3}, photos=2), {})["new"]
    assert (finding.most_like, finding.same_person) == ("old", False)


def test_sellers_are_judged_by_the_labelled_ones_that_they_resemble():
    findings = assess(*market({"fake": 0, "like fake": 0, "real": 1, "like real": 1}), {"fake": True, "real": False})
    assert findings["like fake"].probability > 0.8 > 0.2 > findings["like real"].probability


def test_there_is_no_probability_until_sellers_of_both_kinds_have_photos():
    assert assess(*market({"a": 0, "b": 1}), {"a": True, "gone": False})["b"].probability is None


def test_neither_order_nor_block_size_changes_a_finding(monkeypatch):
    (codes, sellers), labels = market({"a": 0, "b": 0, "c": 1, "d": 2}), {"a": True, "c": False}
    before = assess(codes, sellers, labels)["b"]
    monkeypatch.setattr(profiles, "ROWS", 5)
    monkeypatch.setattr("fraud.core.photos.sellers.ROWS", 1)
    after = assess(codes[::-1], sellers[::-1], labels)["b"]
    assert (after.probability, after.similarity) == pytest.approx((before.probability, before.similarity), abs=1e-3)


def test_a_shop_with_one_seller_or_none_has_nothing_to_compare():
    assert assess(*market({"a": 0}), {}) == {"a": Finding(None, None, 0, False)}
    assert (assess([], [], {}), reused([], [])) == ({}, [])


def test_a_transparent_background_is_seen_as_white():
    assert as_seen(Image.new("RGBA", (30, 10), (0, 0, 0, 0))).getcolors() == [(224 * 224, (255, 255, 255))]


@pytest.mark.deep
def test_a_grey_copy_of_a_photo_is_found_through_the_network():
    codes = encode([drawing(1), drawing(2), drawing(1).convert("L")])
    assert [sorted(match[:2]) for match in reused(codes, "abc")] == [[0, 2]]
