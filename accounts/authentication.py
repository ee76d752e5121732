"""From an Authorization header to the account that is calling."""

from collections.abc import Iterable

from rest_framework.authentication import BaseAuthentication
from rest_framework.request import Request

from core import sql
from core.api.callers import Caller, bearer_secret
from core.ids import digest
from core.problems import Problem

# Written by hand because every request runs it.
_UNEXPIRED = """
    SELECT token.account_id, account.kind, token.id AS token_id, token.scopes,
           account.suspended_at IS NOT NULL AS suspended
    FROM accounts_token token JOIN accounts_account account ON account.id = token.account_id
    WHERE NOT token.paused AND (token.expires_at IS NULL OR token.expires_at > clock_timestamp()) AND {}
"""
_BY_SECRET = _UNEXPIRED.format("token.secret_hash = %s")
_BY_IDS = _UNEXPIRED.format("token.id = ANY(%s)")


class BearerAuthentication(BaseAuthentication):
    """A bad token is an error even on a public route, so that no player is shown a spectator's view."""

    def authenticate(self, request: Request) -> tuple[None, Caller] | None:
        header = request.META.get("HTTP_AUTHORIZATION")
        if header is None:
            return None
        if (secret := bearer_secret(header)) is None:
            raise Problem("not_authenticated")
        return None, identify(secret)


def identify(secret: str) -> Caller:
    rows = sql.run(_BY_SECRET, [digest(secret)])
    if not rows:
        raise Problem(
            "not_authenticated",
            "This token is unknown, expired or revoked, or its app is off. Sign in for a new one.",
        )
    return Caller(**rows[0]._asdict(), secret=secret)


def working_tokens(token_ids: Iterable[str | None]) -> set[str]:
    """Those of these tokens that would still be accepted."""
    return {row.token_id for row in sql.run(_BY_IDS, [list(filter(None, token_ids))]) if not row.suspended}
