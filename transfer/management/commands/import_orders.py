from pathlib import Path

from transfer.commands import ImportCommand
from transfer.importing import Options, Summary
from transfer.orders import import_orders


class Command(ImportCommand):
    help = "Import past orders from a Shopify export. Sends no email and leaves stock alone."

    def run(self, path: Path, options: Options) -> Summary:
        return import_orders(path, options)
