"""Writing to accounts' own logs."""

from collections.abc import Sequence
from typing import Any

import orjson

from accounts import sql
from accounts.wakeups import wake
from games.engine.events import event
from games.queries.logs import account_topic
from games.queries.tables import Table

# One statement, because a sweep may have a thousand games to end. A game concerns three accounts at most:
# given an array, Postgres would plan the statement afresh each time.
_TELL = """
    WITH counted AS (
        UPDATE accounts_account SET last_event = last_event + 1
        WHERE id IN (SELECT id FROM accounts_account WHERE id IN (%s, %s, %s) ORDER BY id FOR NO KEY UPDATE)
        RETURNING id, last_event
    )
    INSERT INTO games_accountevent (account_id, number, data, created_at)
    SELECT id, last_event, %s::text::jsonb, %s FROM counted
    RETURNING account_id, number
"""


def tell(account_ids: Sequence[str], kind: str, table: Table, **carried: Any) -> dict[str, int]:
    """Gives the event's number in each log. It locks the accounts, as `lock_accounts` would."""
    data = orjson.dumps(event(kind, table.now, game=table.id, **carried)).decode()
    padded = [*account_ids, *[account_ids[0]] * (3 - len(account_ids))]
    numbers = dict(sql.run(_TELL, [*padded, data, table.now]))
    for account_id in account_ids:
        wake(account_topic(account_id))
    return numbers
