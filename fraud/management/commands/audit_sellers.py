import csv
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from fraud.core.photos import Finding, NetworkMissing, assess, encode, reused
from fraud.deep import DeepMissing, require_deep
from fraud.files.photos import PhotoFile, read_photos
from fraud.management.console import add_map_argument, check_writable, step, writing
from shop.files.sheets import BadFile
from shop.spreadsheets import as_text


class Command(BaseCommand):
    help = "Find reused photos, second accounts and likely counterfeiters. Needs no database and changes nothing."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="photos as CSV or xlsx: file, seller_id and, optionally, label")
        parser.add_argument("--out", type=Path, required=True, help="where to write a row for each seller, as CSV")
        parser.add_argument("--learn", action="store_true", help="learn from the labelled sellers first")
        add_map_argument(parser)

    def handle(self, *, file: Path, out: Path, learn: bool, **options: Any) -> None:
        check_writable(out, source=file)
        try:
            photos = read_photos(file, labels=learn, mapping=dict(options["map"] or ()))
            if learn and len(set(photos.labels.values())) < 2:
                raise CommandError("--learn needs a label column with both fake and genuine sellers.")
            with step(self.stderr, "Checking the pictures") as advance:
                photos.check(advance)
            require_deep()
            codes = self._encode(photos)
        except BadFile as error:
            raise CommandError(f"{file} cannot be read:\n{error}") from error
        except (DeepMissing, NetworkMissing) as error:
            raise CommandError(str(error)) from error
        sellers, shares = photos.sellers, defaultdict(set)
        with step(self.stderr, "Looking for reused photos") as advance:
            for photo, other, _ in reused(codes, sellers, on_progress=advance):
                shares[sellers[photo]].add(sellers[other])
                shares[sellers[other]].add(sellers[photo])
        with step(self.stderr, "Comparing sellers"):
            findings = assess(codes, sellers, photos.labels)
        _write_sellers(out, findings, shares)
        self.stdout.write(f"{len(findings):,} sellers audited, {len(shares):,} sharing photos. Written to {out}.")

    def _encode(self, photos: PhotoFile) -> list[bytes]:
        codes: list[bytes] = []
        with step(self.stderr, f"Encoding {len(photos.sellers):,} photos") as advance:
            for pictures in photos.pictures():
                codes += encode(pictures)
                advance(len(codes), len(photos.sellers))
        return codes


def _write_sellers(out: Path, findings: Mapping[str, Finding[str]], shares: Mapping[str, set[str]]) -> None:
    with writing(out), out.open("w", newline="", encoding="utf-8") as result:
        writer = csv.writer(result)
        writer.writerow(
            ["seller_id", "counterfeit_probability", "most_like", "shares_photos_with", "similarity", "same_person"]
        )
        for seller, finding in findings.items():
            chance = "" if finding.probability is None else f"{finding.probability:.6f}"
            like, others = finding.most_like or "", ";".join(sorted(shares.get(seller, ())))
            likeness = (f"{finding.similarity:.3f}", "likely" if finding.same_person else "") if like else ("", "")
            writer.writerow([as_text(seller), chance, as_text(like), as_text(others), *likeness])
