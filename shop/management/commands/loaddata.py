from pathlib import Path

from django.core.management.base import CommandError
from django.core.management.commands import loaddata

from shop.demo.fixture import FIXTURE, rows_in_the_way, store_pictures
from shop.models import Picture
from shop.pictures import restore_thumbnails


class Command(loaddata.Command):
    """Django's own command, except that the demo brings its pictures and never overwrites a shop's rows."""

    def load_label(self, fixture_label: str) -> None:
        is_demo = any(FIXTURE.resolve() == Path(path).resolve() for path, *_ in self.find_fixtures(fixture_label))
        if is_demo:
            if kinds := rows_in_the_way(self.using):
                raise CommandError(
                    f"This shop already has {', '.join(kinds[:3])}, which the demo would overwrite. "
                    "Nothing was loaded. Set DATA_DIR to a new folder to try the demo."
                )
            store_pictures()
        super().load_label(fixture_label)
        if is_demo:
            for name in Picture.objects.using(self.using).values_list("image", flat=True):
                restore_thumbnails(name)
