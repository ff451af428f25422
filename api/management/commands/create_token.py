from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import transaction

from api.models import Token
from api.tokens import issue_token
from fraud.models import Client
from shop.models import User


class Command(BaseCommand):
    help = "Make an API token and print it. It cannot be shown again."

    def add_arguments(self, parser: CommandParser) -> None:
        holder = parser.add_mutually_exclusive_group(required=True)
        holder.add_argument("--user", metavar="EMAIL", help="act as this customer or moderator")
        holder.add_argument("--client", metavar="NAME", help="score reviews for this shop, which is added if it is new")
        parser.add_argument("--name", default="Made by create_token", help="what it is for")

    @transaction.atomic
    def handle(self, *, user: str | None, client: str | None, name: str, **options: Any) -> str:
        try:
            if user is not None:
                return issue_token(token=Token(name=name, user=User.objects.get(email=user.lower(), is_active=True)))
            client = Client._meta.get_field("name").clean(client, None)
            return issue_token(token=Token(name=name, client=Client.objects.get_or_create(name=client)[0]))
        except User.DoesNotExist:
            raise CommandError(f"No active account has the address {user}.") from None
        except ValidationError as error:
            raise CommandError(f"That name cannot be used. {' '.join(error.messages)}") from None
