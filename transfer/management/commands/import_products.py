from argparse import ArgumentParser
from pathlib import Path

from transfer.commands import ImportCommand
from transfer.importing import Options, Summary
from transfer.products import import_products


class Command(ImportCommand):
    help = "Import products from a Shopify or WooCommerce export, or from any sheet whose columns you map."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--download-pictures", action="store_true", help="fetch the pictures that the file names")

    def run(self, path: Path, options: Options) -> Summary:
        return import_products(path, options)
