import re
import shlex
from decimal import Decimal
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import given
from hypothesis import strategies as st

from shop.files.sheets import BadFile
from shop.models import Product, Variant
from tests.factories import make_product
from transfer.exports import as_csv
from transfer.exports.products import rows
from transfer.importing import Options, Summary
from transfer.matching import Reference, match_products
from transfer.numbers import parse_amount, parse_count
from transfer.products import import_products

SHOPIFY = "Handle,Title,Body (HTML),Option1 Value,Variant SKU,Variant Price,Variant Inventory Qty,Image Src\n"
MUGS = "mug,Mug,<p>Big</p><script>x()</script>,Red,M-R,9.50,3,\nmug,,,Blue,M-B,10,0,\nmug,,,,,,,https://example.com/a\n"


@pytest.fixture
def run(db, tmp_path):
    def run(text, **options):
        (path := tmp_path / "products.csv").write_text(text)
        return import_products(path, Options(**options))

    return run


def variants():
    return list(Variant.objects.order_by("pk").values_list("product__slug", "name", "sku", "price", "stock"))


@pytest.mark.parametrize(
    "header", [SHOPIFY, "URL handle,Title,Description,Option1 value,SKU,Price,Inventory quantity,Product image URL\n"]
)
def test_both_of_shopifys_headers_give_the_same_product(run, header):
    assert str(run(header + MUGS)) == "1 product, 2 variants"
    assert variants() == [("mug", "Red", "M-R", Decimal("9.50"), 3), ("mug", "Blue", "M-B", 10, 0)]
    assert Product.objects.get().description == "<p>Big</p>"


def test_a_dry_run_saves_nothing_and_a_second_run_changes_nothing(run):
    assert str(run(SHOPIFY + MUGS, dry_run=True)) == "1 product, 2 variants"
    assert not Product.objects.exists()
    run(SHOPIFY + MUGS)
    Variant.objects.update(stock=1)
    assert str(run(SHOPIFY + MUGS)) == "0 products, 0 variants"
    assert [stock for *_, stock in variants()] == [1, 1]


def test_woocommerce_variations_join_their_parent_and_namesakes_stay_apart(run):
    text = (
        "ID,Type,SKU,Name,In stock?,Stock,Sale price,Regular price,Parent,Attribute 1 value(s)\n"
        "2,variation,,Hat - S,1,4,8,10,id:1,S\n"
        '1,variable,,Hat,1,,,,,"S, M"\n'
        "3,simple,,Scarf,1,,,5,,Grey\n4,simple,,Scarf,0,,,6,,\n5,grouped,,Set,1,,,,,\n"
    )
    assert str(run(text)) == "4 products, 3 variants"
    assert str(run(text)) == "0 products, 0 variants"
    assert variants() == [("hat", "S", "", 8, 4), ("scarf", "", "", 5, 100), ("scarf-2", "", "", 6, 0)]
    assert Product.objects.get(is_listed=False).name == "Set"


def test_every_bad_row_is_named_and_nothing_is_saved(run):
    with pytest.raises(BadFile) as refusal:
        run(SHOPIFY + "a,A,,,,5,1,\nb,B,,,,-5,1,\nc,,,,,5,1.5,\n")
    assert refusal.value.problems == [
        "line 3, column Variant Price: '-5' is negative",
        "line 4, column Title: is empty",
        "line 4, column Variant Inventory Qty: '1.5' is not a whole number",
    ]
    assert not Product.objects.exists()


@pytest.mark.parametrize(("other", "doubtful"), [("2.50", "1,800"), ("2,50", "1.800")])
def test_other_prices_settle_a_thousands_separator(run, other, doubtful):
    with pytest.raises(BadFile, match=r"could be 1\.8 or 1800"):
        run(f"name;price\nSofa;{doubtful}\n")
    run(f"name;price\nSofa;{doubtful}\nPeg;{other}\n")
    assert [price for *_, price, _ in variants()] == [1800, Decimal("2.50")]


@given(st.integers(0, 10**11), st.sampled_from([",.", ".,", " ,", "'."]), st.sampled_from(["{}", "${}", "{} €"]))
def test_an_amount_reads_the_same_in_every_spelling(cents, marks, frame):
    cell = f"{cents // 100:,}".replace(",", marks[0]) + f"{marks[1]}{cents % 100:02}"
    assert parse_amount(frame.format(cell), None) * 100 == cents


@pytest.mark.parametrize("cell", ["NaN", "1e3", "1,2,3", "0.125", "$", "-", "99999999999"])
def test_what_is_not_a_number_in_range_is_refused(cell):
    for parse in (parse_amount, parse_count):
        with pytest.raises(ValueError, match=r"^(is|has) "):
            parse(cell, ".")


def test_a_product_is_matched_by_handle_then_sku_then_name(db):
    first, second, third = make_product(), make_product(), make_product()
    second.variants.update(sku="S-2")
    references = [
        Reference(first.slug, "S-2", third.name),
        Reference("x", "s-2", third.name),
        Reference(name=third.name),
    ]
    assert list(match_products(references, Summary("")).values()) == [first, second, third]


def test_curled_punctuation_does_not_hide_a_product(db):
    product, reference = make_product(name="Cook's knife - small"), Reference(name="COOK’S  knife – small")
    assert match_products([reference], Summary("")) == {reference: product}


def test_a_name_that_two_products_share_gets_one_placeholder(db):
    twins, lamp = [make_product(name="Lamp") for _ in range(2)], Reference(name="Lamp")
    placeholder = match_products([lamp], Summary(""))[lamp]
    assert placeholder not in twins
    assert not placeholder.is_listed
    assert match_products([lamp], Summary(""))[lamp] == placeholder


def test_an_export_is_safe_in_a_spreadsheet_and_imports_back_unchanged(run):
    run(SHOPIFY + MUGS + 'sum,=1+1,"- a & b\n- <5 kg",,@home,1,2,\n')
    before, text = variants(), "".join(as_csv(rows()))
    assert "'=1+1" in text
    Product.objects.all().delete()
    run(text)
    assert (variants(), "".join(as_csv(rows()))) == (before, text)
    assert Product.objects.get(slug="sum").name == "=1+1"


def test_queries_do_not_grow_with_the_rows(run):
    def queries(names):
        with CaptureQueriesContext(connection) as made:
            run("name,price,seller,category\n" + "".join(f"P{n},1,S{n},C{n}\n" for n in names))
        return len(made)

    assert queries(range(2)) == queries(range(2, 60))


def test_unknown_columns_are_listed_for_mapping(db, tmp_path):
    (path := tmp_path / "p.csv").write_text("Artikel;Preis\nTasse;4,50\n")
    with pytest.raises(CommandError, match=r"--map.*Artikel, Preis"):
        call_command("import_products", path, stderr=StringIO())


def test_the_manuals_examples_print_what_it_says(db, tmp_path, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs/importing.md").read_text()
    monkeypatch.chdir(tmp_path)
    for name, text in re.findall(r'```csv title="(.+?)"\n(.*?)```', manual, re.DOTALL):
        Path(name).write_text(text)
    examples = re.findall(r"^\$ candor (.+)\n((?:[^$`\n].*\n)*)", manual, re.MULTILINE)
    assert len(examples) >= 3
    for command, printed in examples:
        call_command(*shlex.split(command), stdout=(out := StringIO()), stderr=StringIO())
        assert out.getvalue().endswith(printed), command
