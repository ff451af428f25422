from pathlib import Path

from transfer.commands import ImportCommand
from transfer.importing import Options, Summary
from transfer.reviews import import_reviews


class Command(ImportCommand):
    help = "Import and score reviews from Judge.me, Yotpo, Shopify, WooCommerce, an App Store feed or Candor."

    def run(self, path: Path, options: Options) -> Summary:
        return import_reviews(path, options)
