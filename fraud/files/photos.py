"""A spreadsheet of listing photos: `file`, `seller_id` and, optionally, `label`."""

from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from django.core.exceptions import ValidationError
from PIL import Image

from fraud.core.photos.encoder import as_seen
from fraud.core.progress import Advance
from fraud.files.cells import one_of
from shop.files.batches import batched
from shop.files.sheets import BadFile, Sheet, read_sheet
from shop.pictures import read_picture

MOST_PHOTOS = 100_000
BATCH = 32  # pictures in memory at once
_LABEL = one_of({"fake": True, "counterfeit": True, "genuine": False}, "fake, counterfeit, genuine or empty")


@dataclass
class PhotoFile:
    sheet: Sheet
    folder: Path
    sellers: list[str]
    labels: dict[str, bool]

    def pictures(self) -> Iterator[list[Image.Image]]:
        """The readable pictures, a batch at a time. After the last, raises BadFile if any was not."""
        with ThreadPoolExecutor() as pool:
            for rows in batched(range(len(self.sheet)), BATCH):
                yield [picture for picture in pool.map(self._picture, rows) if picture]
        self.sheet.refuse_if_faulty()

    def check(self, on_progress: Advance) -> None:
        """Decoding is quick beside encoding, so every broken picture can be named before the long work."""
        for batch, _ in enumerate(self.pictures()):
            on_progress(batch * BATCH, len(self.sheet))

    def _picture(self, row: int) -> Image.Image | None:
        path = self.folder / self.sheet.columns["file"][row]
        try:
            if path.is_file():
                with path.open("rb") as file:
                    return as_seen(read_picture(file))
            cause = f"is not a file, starting from {self.folder}"
        except OSError as error:
            cause = f"cannot be opened: {error.strerror}"
        except ValidationError as error:
            cause = f"cannot be used. {error.messages[0]}"
        self.sheet.complain("file", np.array([row]), cause)
        return None


def read_photos(path: Path, *, labels: bool, mapping: Mapping[str, str] | None = None) -> PhotoFile:
    """Raises BadFile, listing every fault. No picture is opened yet."""
    sheet = read_sheet(path, ["file", "seller_id", "label"], mapping, most_rows=MOST_PHOTOS)
    for name in ("file", "seller_id"):
        if name not in sheet.columns:
            raise sheet.unrecognised(f"there is no column named {name}")
        sheet.complain(name, sheet.columns[name] == "", "is empty")
    sellers = sheet.columns["seller_id"].tolist()
    sheet.complain("seller_id", np.flatnonzero([";" in s for s in sellers]), "has a semicolon, which separates ids")
    known = _labels(sheet) if labels and "label" in sheet.columns else {}
    sheet.refuse_if_faulty()
    if not sellers:
        raise BadFile("the file lists no photos")
    return PhotoFile(sheet, path.resolve().parent, sellers, known)


def _labels(sheet: Sheet) -> dict[str, bool]:
    """A label belongs to the seller, so one labelled row is enough."""
    known: dict[str, bool] = {}
    rows = zip(sheet.columns["seller_id"], sheet.convert("label", _LABEL), strict=True)
    clashes = [label is not None and known.setdefault(seller, label) != label for seller, label in rows]
    sheet.complain("label", np.flatnonzero(clashes), "contradicts an earlier label for the same seller")
    return known
