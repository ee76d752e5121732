"""Who is calling. DRF's authentication class, which is in `accounts`, makes the `Caller`."""

from dataclasses import dataclass, field

from django.db import models


class Scope(models.TextChoices):
    READ = "read"
    PLAY = "play"
    ACCOUNT = "account"


@dataclass(frozen=True, slots=True)
class Caller:
    account_id: str
    kind: str
    token_id: str
    scopes: list[str]
    suspended: bool
    secret: str = field(repr=False)
    # The token worked when this process last looked. It must be checked before anything is stored or shown.
    presumed: bool = False

    def may(self, scope: Scope) -> bool:
        return scope in self.scopes or (scope is Scope.READ and Scope.PLAY in self.scopes)


def bearer_secret(header: str) -> str | None:
    scheme, _, secret = header.strip().partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else None
