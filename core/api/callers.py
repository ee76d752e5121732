"""Who is calling. DRF's authentication class, which is in `accounts`, makes the `Caller`."""

from dataclasses import dataclass, field
from enum import Enum

from django.db import models

# In place of a token's id, for a stream that was opened with none.
VISITOR = "visitor"


class Scope(models.TextChoices):
    READ = "read"
    PLAY = "play"
    ACCOUNT = "account"


class Open(Enum):
    """Access that needs no particular scope."""

    # A caller with no token is refused while the site is closed to visitors.
    TO_ANYONE = "anyone, with a token while `site.visitors` is `off`"
    # Only for a route that names no player: signing in, and what a client needs before that.
    ALWAYS = "anyone"
    TO_ANY_TOKEN = "any token"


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
