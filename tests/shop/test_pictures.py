import random
import re
from io import BytesIO

import pytest
from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from PIL import Image

from shop.descriptions import description_html, description_text
from shop.models import Picture
from shop.pictures import add_picture, picture_added
from tests.factories import make_product

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _media_in_memory(settings):
    elsewhere = {
        "BACKEND": "django.core.files.storage.InMemoryStorage",
        "OPTIONS": {"base_url": "https://cdn.example/"},
    }
    settings.STORAGES = settings.STORAGES | {"default": elsewhere}


def file_of(image, kind="PNG", **options):
    file = BytesIO()
    image.save(file, kind, **options)
    return file


def stored(image, kind="PNG", **options):
    return Image.open(add_picture(product=make_product(), file=file_of(image, kind, **options)).image)


def test_a_photo_is_turned_upright_and_loses_its_metadata():
    photo, exif = Image.new("RGB", (80, 40), "white"), Image.Exif()
    photo.paste("black", (0, 0, 40, 40))
    exif.update({0x0112: 6, 0x013B: "A photographer"})  # 6: turn clockwise, so the left becomes the top
    result = stored(photo, "JPEG", exif=exif)
    assert (result.format, result.size, dict(result.getexif())) == ("WEBP", (40, 80), {})
    assert result.getpixel((20, 10))[0] < 20 < 235 < result.getpixel((20, 70))[0]


@pytest.mark.parametrize(
    ("mode", "colour", "kind", "expected"),
    [
        ("CMYK", (0, 255, 255, 0), "JPEG", (255, 0, 0, 255)),
        ("I;16", 32896, "PNG", (128, 128, 128, 255)),
        ("LA", (200, 100), "PNG", (200, 200, 200, 100)),
        ("P", (0, 0, 255), "GIF", (0, 0, 255, 255)),
    ],
)
def test_colour_and_transparency_survive(mode, colour, kind, expected):
    result = stored(Image.new(mode, (16, 16), colour), kind).convert("RGBA")
    assert result.getpixel((8, 8)) == pytest.approx(expected, abs=4)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: BytesIO(bytes(20_000_001)), "larger than 20 MB"),
        (lambda: file_of(Image.new("1", (7100, 7100))), "over 50 megapixels"),
        (lambda: BytesIO(b"<svg/>"), "not a JPEG"),
        (lambda: file_of(Image.new("RGB", (4, 4)), "TIFF"), "not a JPEG"),
        (lambda: BytesIO(file_of(Image.linear_gradient("L")).getvalue()[:200]), "damaged"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(make, cause):
    with pytest.raises(ValidationError, match=cause):
        add_picture(product=make_product(), file=make())
    assert default_storage.listdir("") == ([], [])


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "GIF", "AVIF"])
def test_a_corrupted_file_is_taken_or_refused_but_never_crashes(kind):
    chance, kettle, refused = random.Random(1), make_product(), 0
    whole = file_of(Image.linear_gradient("L").resize((16, 16)), kind).getvalue()
    for _ in range(20):
        content = bytearray(whole)
        content[chance.randrange(len(content))] = chance.randrange(256)
        try:
            add_picture(product=kettle, file=BytesIO(content))
        except ValidationError:
            refused += 1
    assert kettle.pictures.count() == 20 - refused


@pytest.mark.parametrize("page", ["/products/", "/products/kettle/"])
def test_every_size_in_a_srcset_is_served_by_the_shop_at_that_width(client, page):
    add_picture(product=make_product(slug="kettle"), file=file_of(Image.new("RGB", (2000, 200))))
    sizes = re.findall(r"(/media/\S+) (\d+)w", client.get(page).text)
    assert [int(width) for _, width in sizes] == [200, 400, 800, 1600]
    assert [Image.open(BytesIO(client.get(url).content)).width for url, _ in sizes] == [200, 400, 800, 1600]
    assert client.get("/media/products/missing.webp").status_code == 404


def test_pages_link_to_the_storage_once_its_origin_is_allowed(client, settings):
    settings.CONTENT_SECURITY_POLICY = {"DIRECTIVES": {"img-src": ["'self'", "https://cdn.example"]}}
    add_picture(product=make_product(), file=file_of(Image.new("RGB", (4, 4))))
    assert 'src="https://cdn.example/products/' in client.get("/products/").text


def test_new_pictures_go_last_and_are_announced():
    kettle, heard = make_product(), []

    def listen(picture, **_):
        heard.append(picture)

    picture_added.connect(listen)
    added = [add_picture(product=kettle, file=file_of(Image.new("RGB", (4, 4)))) for _ in range(2)]
    picture_added.disconnect(listen)
    assert heard == added
    assert [picture.position for picture in added] == [0, 1]


def test_deleting_a_picture_deletes_its_files(django_capture_on_commit_callbacks):
    stored(Image.new("RGB", (4, 4)))
    with django_capture_on_commit_callbacks(execute=True):
        Picture.objects.all().delete()
    assert default_storage.listdir("products") == ([], [])


@pytest.mark.parametrize(
    ("description", "html", "text"),
    [
        (
            "Under <5 kg\n\nSize <b> & up",
            "<p>Under &lt;5 kg</p>\n\n<p>Size &lt;b&gt; &amp; up</p>",
            "Under <5 kg Size <b> & up",
        ),
        ('<p style="x" onclick="x">A</p><script>x</script><p>B<img src=x></p>', "<p>A</p><p>B</p>", "A B"),
        ("<b>A</b>\n\nB &amp; C", "<p><b>A</b></p>\n\n<p>B &amp; C</p>", "A B & C"),
        ('<h1><a href="javascript:x">A</a></h1>', '<h2><a rel="nofollow noopener noreferrer">A</a></h2>', "A"),
    ],
)
def test_a_description_keeps_its_words_and_only_harmless_markup(description, html, text):
    assert (description_html(description), description_text(description)) == (html, text)
