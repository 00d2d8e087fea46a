"""Tokens: a program that sends one acts as the person who made it."""

import hashlib
import secrets
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from catalog.errors import Refusal
from catalog.models import Token
from catalog.values import clean_text

PREFIX = "grantha_"  # so that a secret left in a file can be recognised
LONGEST_NAME = 100


def create_token(*, user: Any, name: str) -> str:
    """Returns the secret, which cannot be had again."""
    name = clean_text(name, "name", LONGEST_NAME)
    if not name:
        raise Refusal("Give the token a name, such as that of the program that will use it.")
    secret = PREFIX + secrets.token_urlsafe(32)
    Token.objects.create(user=user, name=name, digest=_digest(secret))
    return secret


def revoke(tokens: QuerySet[Token]) -> int:
    return tokens.filter(revoked_at=None).update(revoked_at=timezone.now())


def owner_of(secret: str) -> Any:
    """None if the token is unknown or revoked, or its owner can no longer sign in."""
    tokens = Token.objects.filter(digest=_digest(secret), revoked_at=None, user__is_active=True, user__is_staff=True)
    token = tokens.select_related("user").first()
    return token and token.user


def _digest(secret: str) -> str:
    # 256 random bits cannot be guessed, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()
