"""Making, recognising and revoking tokens. A secret is 256 random bits, so a quick hash is enough to keep it."""

import hashlib
import secrets
from typing import Any

from django.db.models.signals import post_save
from django.dispatch import receiver

from api.models import Token
from shop.models import User
from shop.signals import customer_erased


def issue_token(*, token: Token) -> str:
    """Save the token and return its secret, which cannot be read again. Raises ValidationError."""
    secret = f"candor_{secrets.token_urlsafe(32)}"
    token.digest = _digest(secret)
    token.full_clean()
    token.save()
    return secret


def token_for(secret: str) -> Token | None:
    token = Token.objects.select_related("user", "client").filter(digest=_digest(secret)).first()
    return None if token and token.user and not token.user.is_active else token


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


@receiver(customer_erased)
def revoke_tokens(customer: User, **_: Any) -> None:
    customer.tokens.all().delete()


@receiver(post_save, sender=User)
def _revoke_if_inactive(instance: User, **_: Any) -> None:
    if not instance.is_active:
        revoke_tokens(instance)
