"""From an Authorization header to the account that is calling."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from threading import Lock
from typing import Any

from cachetools import TTLCache
from rest_framework.authentication import BaseAuthentication
from rest_framework.request import Request

from accounts import suspensions
from accounts.site import current_site, require_visitors, shows_visitors
from core import sql
from core.api.callers import VISITOR, Bearer, Caller, Open, Scope, bearer_secret
from core.ids import digest
from core.problems import Problem

TOKENS_REMEMBERED = 50_000
# An account's kind may change, and only a look at its token finds that.
REMEMBERED_FOR = 600

# Written by hand because every request runs it.
_UNEXPIRED = """
    SELECT token.account_id, account.kind, token.id AS token_id, token.scopes,
           account.suspended_at IS NOT NULL AS suspended
    FROM accounts_token token JOIN accounts_account account ON account.id = token.account_id
    WHERE NOT token.paused AND (token.expires_at IS NULL OR token.expires_at > clock_timestamp()) AND {}
"""
_BY_SECRET = _UNEXPIRED.format("token.secret_hash = %s")
# There may be tens of thousands. As JSON they cost Python little, and hardly any come back.
_STOPPED = f"""
    WITH asked AS (SELECT jsonb_array_elements_text(%s::text::jsonb) AS id)
    TABLE asked EXCEPT
    SELECT token_id FROM ({_UNEXPIRED.format("token.id = ANY(ARRAY(TABLE asked))")}) it WHERE NOT suspended
"""
# `Bearer.check`, as a condition on `new.token_id` in another statement.
TOKEN_WORKS = f"(SELECT NOT suspended FROM ({_UNEXPIRED.format('token.id = new.token_id')}) it)"

_players: TTLCache[str, dict[str, Any]] = TTLCache(TOKENS_REMEMBERED, REMEMBERED_FOR)
_players_lock = Lock()


class BearerAuthentication(BaseAuthentication):
    """A bad token is an error even on a public route, so that no player is shown a spectator's view."""

    def authenticate(self, request: Request) -> tuple[None, Bearer] | None:
        operation = request.parser_context["view"].operation_for(request.method)
        header = request.META.get("HTTP_AUTHORIZATION")
        if header is None:
            if operation and operation.access is Open.TO_ANYONE:
                require_visitors()
            return None
        if (secret := bearer_secret(header)) is None:
            raise Problem("not_authenticated")
        if operation and operation.lane == "moves" and (remembered := _remembered(secret)):
            return None, Bearer(remembered, partial(_still_active, secret))
        return None, Bearer(identify(secret))


def identify(secret: str) -> Caller:
    secret_hash = digest(secret)
    rows = sql.run(_BY_SECRET, [secret_hash])
    caller = Caller(**rows[0]._asdict(), secret=secret) if rows else None
    with _players_lock:
        if caller and caller.may(Scope.PLAY) and not caller.suspended:
            _players[secret_hash] = rows[0]._asdict()
        else:
            _players.pop(secret_hash, None)
    if caller is None:
        raise Problem(
            "not_authenticated",
            "This token is unknown, expired or revoked, or its app is off. Sign in for a new one.",
        )
    return replace(caller, refusal=suspensions.refusal(caller.account_id)) if caller.suspended else caller


def _remembered(secret: str) -> Caller | None:
    with _players_lock:
        row = _players.get(digest(secret))
    return Caller(**row, secret=secret) if row else None


def _still_active(secret: str) -> Caller:
    if (caller := identify(secret)).refusal:
        raise caller.refusal
    return caller


def stopped_tokens(token_ids: Sequence[str]) -> set[str]:
    """Those of these tokens that would no longer be accepted. `VISITOR` may be among them."""
    stopped = {row.id for row in sql.run(_STOPPED, [sql.as_json(token_ids)])}
    return stopped - {VISITOR} if VISITOR in stopped and shows_visitors(current_site()) else stopped
