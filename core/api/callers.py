"""Who is calling. DRF's authentication class, which is in `accounts`, makes the `Bearer`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum

from django.db import models

from core.problems import Problem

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
    TO_STAFF = "a staff token"


@dataclass(frozen=True, slots=True)
class Caller:
    account_id: str
    kind: str
    token_id: str
    scopes: list[str]
    suspended: bool
    secret: str = field(repr=False)
    # What to tell one who is suspended.
    refusal: Problem | None = None

    def may(self, scope: Scope) -> bool:
        return scope in self.scopes or (scope is Scope.READ and Scope.PLAY in self.scopes)


class Bearer:
    """The token that a request came with. A view's `caller` comes from `check`, so it cannot forget.

    A move may begin as whoever the token stood for last time, since `games.play.store.change` can check the
    token in the same statement that saves the move. That spares a shot one round trip to Postgres.
    """

    __slots__ = ("_check", "unchecked")

    def __init__(self, caller: Caller, check: Callable[[], Caller] | None = None) -> None:
        """With no `check`, the token has just been read from Postgres."""
        self.unchecked, self._check = caller, check

    def check(self) -> Caller:
        if self._check:
            self.unchecked, self._check = self._check(), None
        return self.unchecked

    def accept(self) -> None:
        """A statement has just found that the token works."""
        self._check = None


def bearer_secret(header: str) -> str | None:
    scheme, _, secret = header.strip().partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else None
