"""Encodes new photos, finds the reused ones and assesses the sellers. Only the slow worker imports this."""

import logging
from collections import defaultdict
from io import BytesIO

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count, F, Max, Sum
from django.utils import timezone
from PIL import Image

from fraud.core.photos import ENCODER, Finding, assess, encode, reused
from fraud.deep import has_deep
from fraud.models.sellers import Photo, PhotoCheck, PhotoMatch, SellerCase, SellerDecision
from fraud.sellers.cases import file_case, seller_labels
from fraud.sellers.photos import note_missed_pictures, thumbnail_of
from shop.pictures import read_picture

logger = logging.getLogger(__name__)

# Photos in one turn, after which the slow queue's other work gets its own.
MOST_ENCODED, MOST_COMPARED = 64, 2_000
LIKELY = 0.8  # the counterfeit probability from which a seller is queued


def check_some_photos() -> bool:
    """Take one turn at whatever has changed, and say whether another is needed."""
    if not has_deep():
        return False
    note_missed_pictures()
    if not Photo.objects.values("seller").distinct()[1:].exists():
        SellerCase.objects.all().delete()  # one seller has nobody to be compared with
        return False
    if _encode_some() == MOST_ENCODED:
        return True
    covered = _coverage()
    new = list(Photo.objects.filter(is_compared=False, encoder=ENCODER).values_list("pk", flat=True)[:MOST_COMPARED])
    if not new and PhotoCheck.objects.filter(covered=covered).exists():
        return False
    readable = Photo.objects.filter(encoder=ENCODER, code__isnull=False).order_by("added_at", "pk")
    rows = list(readable.values_list("pk", "seller", "code"))
    ids, sellers, codes = [row[0] for row in rows], [row[1] for row in rows], [bytes(row[2] or b"") for row in rows]
    _compare(set(new), ids, sellers, codes)
    _file_cases(codes, sellers)
    PhotoCheck.objects.update_or_create(pk=1, defaults={"at": timezone.now(), "covered": covered})
    return len(new) == MOST_COMPARED


def _encode_some() -> int:
    photos = list(Photo.objects.exclude(encoder=ENCODER).select_related("picture").order_by("pk")[:MOST_ENCODED])
    images = {photo.pk: image for photo in photos if (image := _image_of(photo))}
    codes = dict(zip(images, encode(list(images.values())), strict=True)) if images else {}
    for photo in photos:
        Photo.objects.filter(pk=photo.pk).update(encoder=ENCODER, code=codes.get(photo.pk), is_compared=False)
    return len(photos)


def _image_of(photo: Photo) -> Image.Image | None:
    try:
        return read_picture(BytesIO(thumbnail_of(photo.picture) if photo.picture else photo.kept_image))
    except (OSError, ValidationError) as error:
        logger.warning("Picture %s cannot be read, so it is not compared: %s", photo.picture_id, error)
        return None


def _coverage() -> str:
    """Changes when a photo is added, deleted or moved, and when a seller is decided."""
    photos = Photo.objects.filter(encoder=ENCODER).aggregate(Count("pk"), Max("pk"), Sum("seller"))
    return repr([*photos.values(), *SellerDecision.objects.aggregate(Count("pk")).values()])


def _compare(new: set[int], ids: list[int], sellers: list[int], codes: list[bytes]) -> None:
    """The lists are in the order in which the photos came to the shop."""
    pairs = reused(codes, sellers, only=[index for index, pk in enumerate(ids) if pk in new])
    matches = [PhotoMatch(first_id=ids[min(a, b)], later_id=ids[max(a, b)], strength=s) for a, b, s in pairs]
    with transaction.atomic():
        PhotoMatch.objects.bulk_create(matches, ignore_conflicts=True)
        Photo.objects.filter(pk__in=new).update(is_compared=True)


def _file_cases(codes: list[bytes], sellers: list[int]) -> None:
    labels, copied = seller_labels(), defaultdict(list)
    matches = PhotoMatch.objects.exclude(first__seller=F("later__seller"))
    for seller, photo, source in matches.values_list("later__seller", "later", "first__seller"):
        copied[seller].append((photo, source))
    findings, stored = assess(codes, sellers, labels), SellerCase.objects.in_bulk()
    for seller, finding in findings.items():
        case = _case(seller, finding, copied[seller], labels)
        if seller not in stored or _shown(stored[seller]) != _shown(case):
            file_case(case=case)
    SellerCase.objects.filter(pk__in=stored.keys() - findings.keys()).delete()


def _case(seller: int, finding: Finding[int], copied: list[tuple[int, int]], labels: dict[int, bool]) -> SellerCase:
    """`copied` has each of the seller's photos that another had first, with that other."""
    resembles = finding.most_like if finding.same_person and labels.get(finding.most_like or 0) else None
    photos = {photo for photo, _ in copied}
    signs = {f"photo {photo}" for photo in photos} | {f"from {other}" for _, other in copied if labels.get(other)}
    if resembles:
        signs.add(f"like {resembles}")
    probability = None if finding.probability is None else round(finding.probability, 3)
    if (probability or 0) >= LIKELY:
        signs.add("probability")
    return SellerCase(
        seller_id=seller,
        reused_photos=len(photos),
        resembles_id=resembles,
        probability=probability,
        signs=sorted(signs),
    )


def _shown(case: SellerCase) -> tuple[object, ...]:
    return case.signs, case.probability
