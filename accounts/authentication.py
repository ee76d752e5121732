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
    FROM accounts_token token JOIN accounts_account account ON account.id = token.account_id
    WHERE (token.expires_at IS NULL OR token.expires_at > clock_timestamp())
"""
_FIND = f"""
    SELECT account.id, account.kind, token.id, token.scopes, account.suspended_at IS NOT NULL
    {_UNEXPIRED} AND token.secret_hash = %s
"""
_WORKING = f"SELECT token.id {_UNEXPIRED} AND account.suspended_at IS NULL AND token.id = ANY(%s)"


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
    rows = sql.run(_FIND, [digest(secret)])
    if not rows:
        raise Problem(
            "not_authenticated", "This token is unknown, expired or revoked. Sign in for a new one."
        )
    account_id, kind, token_id, scopes, suspended = rows[0]
    return Caller(account_id, kind, token_id, scopes, suspended, secret)


def working_tokens(token_ids: Iterable[str | None]) -> set[str]:
    """Those of these tokens that would still be accepted."""
    return {token_id for (token_id,) in sql.run(_WORKING, [list(filter(None, token_ids))])}
