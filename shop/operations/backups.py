"""A backup is a zip file: manifest.json, the database's own dump, the secret key, and media/."""

import json
import os
import shutil
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from posixpath import join
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from shop.models import User
from shop.operations import databases

FORMAT = 1
Say = Callable[[str], object]


def back_up(*, path: Path, say: Say) -> None:
    """Safe while the shop is serving. The file appears only once it is whole, and only its owner can read it."""
    if path.exists():
        raise CommandError(f"{path} already exists. Name a new file.")
    if User._meta.db_table not in connection.introspection.table_names():
        raise CommandError(f"There is no shop in {connection.settings_dict['NAME']}. Check DATA_DIR and DATABASE_URL.")
    manifest = {
        "format": FORMAT,
        "made_at": timezone.now().isoformat(),
        "database": connection.vendor,
        "migrations": sorted(MigrationRecorder(connection).applied_migrations()),
    }
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        dump, draft = Path(folder, "database"), Path(folder, "draft")
        say("Copying the database")
        databases.dump(dump)
        draft.touch(0o600)
        with ZipFile(draft, "w") as archive:
            archive.writestr("manifest.json", json.dumps(manifest))
            archive.writestr("secret_key", settings.SECRET_KEY)
            archive.write(dump, "database", ZIP_DEFLATED, compresslevel=1)
            # After the database, so that every file it names has been uploaded. One deleted since is passed over.
            for name in _counted(list(_media()), say):
                with (
                    suppress(FileNotFoundError),
                    default_storage.open(name) as file,
                    archive.open(f"media/{name}", "w", force_zip64=True) as entry,
                ):
                    shutil.copyfileobj(file, entry)
        with draft.open("rb") as written:
            os.fsync(written.fileno())
        draft.rename(path)


def restore(*, path: Path, say: Say) -> None:
    """Fill an empty installation. The database comes last, so a restore that was cut short can be run again."""
    say("Checking the backup")
    with _opened(path) as archive, tempfile.TemporaryDirectory(dir=settings.DATA_DIR) as folder:
        media = [name.removeprefix("media/") for name in archive.namelist() if name.startswith("media/")]
        _check_empty(expected_media=set(media))
        key = archive.read("secret_key").decode()
        if os.getenv("SECRET_KEY", "") not in ("", key):
            raise CommandError("SECRET_KEY is not the key in the backup. Unset it, and the backup's will be used.")
        for name in _counted(media, say):
            default_storage.delete(name)
            with archive.open(f"media/{name}") as entry:
                file = File(entry)
                file.size = archive.getinfo(f"media/{name}").file_size
                default_storage.save(name, file)
        draft = Path(archive.extract("secret_key", folder))
        draft.chmod(0o600)
        draft.replace(settings.DATA_DIR / "secret_key")
        say("Loading the database")
        databases.load(Path(archive.extract("database", folder)))
    call_command("migrate", verbosity=0)


def _opened(path: Path) -> ZipFile:
    try:
        with ZipFile(path) as archive:
            manifest = json.loads(archive.read("manifest.json"))
            vendor, migrations = manifest["database"], {tuple(each) for each in manifest["migrations"]}
            is_newer = manifest["format"] > FORMAT or migrations - set(MigrationLoader(None).disk_migrations)
            if archive.testzip() or not {"database", "secret_key"} <= set(archive.namelist()):
                raise BadZipFile
    except (BadZipFile, EOFError, KeyError, TypeError, ValueError, zlib.error):
        raise CommandError(f"{path} is not a Candor backup, or it is damaged.") from None
    if is_newer:
        raise CommandError(f"{path} was made by a newer version of Candor. Upgrade, then restore it.")
    if vendor != connection.vendor:
        raise CommandError(f"{path} holds a {vendor} database, and this one is {connection.vendor}. Set DATABASE_URL.")
    return ZipFile(path)


def _check_empty(*, expected_media: set[str]) -> None:
    if not databases.is_unused() or set(_media()) - expected_media:
        raise CommandError(
            "This installation is not empty, and was left alone. Restore into a new DATA_DIR, database and storage."
        )


def _media(folder: str = "") -> Iterator[str]:
    with suppress(FileNotFoundError):  # nothing has been uploaded yet
        folders, files = default_storage.listdir(folder)
        yield from (join(folder, name) for name in files)
        for name in folders:
            yield from _media(join(folder, name))


def _counted(names: list[str], say: Say) -> Iterator[str]:
    for done, name in enumerate(names):
        if done % 1_000 == 0:
            say(f"Copying media: {len(names) - done:,} files to go")
        yield name
