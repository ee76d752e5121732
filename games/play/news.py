"""Writing to accounts' own logs."""

from collections.abc import Mapping, Sequence
from typing import Any

import orjson

from core import sql
from core.wakeups import wake
from games.engine.events import event
from games.play.loading import LoadedGame
from games.play.log import account_topic

# One statement, because a sweep may have a thousand games to end. A game concerns three accounts at most:
# given an array, Postgres would plan the statement afresh each time.
_TELL = """
    WITH counted AS (
        UPDATE accounts_account SET last_event = last_event + 1
        WHERE id IN (SELECT id FROM accounts_account WHERE id IN (%s, %s, %s) ORDER BY id FOR NO KEY UPDATE)
        RETURNING id, last_event
    )
    INSERT INTO games_accountevent (account_id, number, data, created_at)
    SELECT id, last_event, %s::text::jsonb -> id, %s FROM counted
    RETURNING account_id, number
"""


def tell(account_ids: Sequence[str], kind: str, game: LoadedGame, **carried: Any) -> None:
    tell_each(kind, game, dict.fromkeys(account_ids, carried))


def tell_each(kind: str, game: LoadedGame, carried: Mapping[str, Mapping[str, Any]]) -> dict[str, int]:
    """Gives the event's number in each account's log. It locks the accounts, as `lock_accounts` would."""
    events = {account: event(kind, game.now, game=game.id, **own) for account, own in carried.items()}
    three = [*events] + [None] * (3 - len(events))
    numbers = dict(sql.run(_TELL, [*three, orjson.dumps(events).decode(), game.now]))
    for account_id in events:
        wake(account_topic(account_id))
    return numbers
