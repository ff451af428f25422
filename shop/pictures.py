"""Taking in a picture, and the names and addresses of its thumbnails."""

from functools import partial
from io import BytesIO
from typing import IO, Any
from uuid import uuid4

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Max
from django.db.models.signals import post_delete
from django.dispatch import Signal, receiver
from django.utils.encoding import filepath_to_uri
from PIL import Image, ImageCms, ImageOps

from shop.models import Picture, Product

MAX_BYTES = 20_000_000
MAX_PIXELS = 50_000_000
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "GIF")
LONGEST_SIDE = 1600  # pixels, of the stored picture
THUMBNAIL_WIDTHS = (200, 400, 800)

# Sent with `picture` inside the transaction, once its files are stored.
picture_added = Signal()


def add_picture(*, product: Product, file: IO[bytes] | File, description: str = "") -> Picture:
    """Store a clean copy and its thumbnails as the product's last picture, or raise ValidationError."""
    description = Picture._meta.get_field("description").clean(description, None)
    image = read_picture(file)
    name = default_storage.save(f"products/{uuid4().hex}.webp", _encoded(image))
    _store_thumbnails(name, image)
    with transaction.atomic():
        position = product.pictures.aggregate(last=Max("position", default=-1))["last"] + 1
        picture = product.pictures.create(image=name, description=description, position=position)
        picture_added.send(Picture, picture=picture)
    return picture


def read_picture(file: IO[bytes] | File) -> Image.Image:
    """The pixels alone: upright, in sRGB and no larger than the shop stores."""
    file.seek(0)
    content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise ValidationError(f"This file is larger than {MAX_BYTES // 10**6} MB. Save a smaller copy.")
    too_many_pixels = ValidationError(f"This picture has over {MAX_PIXELS // 10**6} megapixels. Save a smaller copy.")
    try:
        image: Image.Image = Image.open(BytesIO(content), formats=FORMATS)
        if image.width * image.height > MAX_PIXELS:
            raise too_many_pixels
        if image.mode == "I;16":  # converting would clip it to white
            image = image.point(lambda level: level / 257).convert("L")
        if image.has_transparency_data or image.mode in ("1", "P"):
            image = image.convert("RGBA" if image.has_transparency_data else "RGB")
        image.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.LANCZOS)
        image = _in_srgb(ImageOps.exif_transpose(image))
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise too_many_pixels from None
    except (OSError, ValueError, SyntaxError, RuntimeError) as error:  # each of Pillow's decoders has its own
        raise ValidationError("This file is damaged, or is not a JPEG, PNG, WebP, AVIF or GIF picture.") from error
    image.info.clear()
    return image


def restore_thumbnails(name: str) -> None:
    """Write the thumbnails of a stored picture that lacks any."""
    if not all(default_storage.exists(thumbnail_name(name, width)) for width in THUMBNAIL_WIDTHS):
        with default_storage.open(name) as file:
            _store_thumbnails(name, read_picture(file))


def thumbnail_name(name: str, width: int) -> str:
    return f"{name}.{width}.webp"


def media_url(name: str) -> str:
    """The storage's own address if pages may load pictures from elsewhere. Otherwise the shop serves the file."""
    if settings.CONTENT_SECURITY_POLICY["DIRECTIVES"]["img-src"] == ["'self'"]:
        return f"{settings.MEDIA_URL}{filepath_to_uri(name)}"
    return default_storage.url(name)


@receiver(post_delete, sender=Picture)
def _delete_files(instance: Picture, **_: Any) -> None:
    if name := instance.image.name:
        for file in (name, *(thumbnail_name(name, width) for width in THUMBNAIL_WIDTHS)):
            transaction.on_commit(partial(default_storage.delete, file))


def _in_srgb(image: Image.Image) -> Image.Image:
    """Phones and print tools use other colour spaces, which look washed out if their profile is only dropped."""
    mode = "RGBA" if image.mode == "RGBA" else "RGB"
    if profile := image.info.get("icc_profile"):
        try:
            return (
                ImageCms.profileToProfile(image, BytesIO(profile), ImageCms.createProfile("sRGB"), outputMode=mode)
                or image
            )
        except ImageCms.PyCMSError:
            pass  # browsers ignore a broken profile too
    return image.convert(mode)


def _store_thumbnails(name: str, image: Image.Image) -> None:
    for width in sorted(THUMBNAIL_WIDTHS, reverse=True):
        image.thumbnail((width, LONGEST_SIDE), Image.Resampling.LANCZOS)
        # A storage would give a second file of the same name another name.
        default_storage.delete(thumbnail_name(name, width))
        default_storage.save(thumbnail_name(name, width), _encoded(image))


def _encoded(image: Image.Image) -> ContentFile:
    content = BytesIO()
    image.save(content, "WEBP", quality=85, method=2)
    return ContentFile(content.getvalue())
