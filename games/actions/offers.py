"""Closing what a person has on offer, so that nobody starts a second timed game for them mid-game."""

from collections.abc import Collection

from accounts.actions import lock_accounts
from accounts.models import Account
from games.actions.store import apply
from games.engine.endings import end
from games.engine.state import Reason, Status
from games.queries.lists import offers_of
from games.queries.tables import UnreadableGame, lock


def lock_and_close_offers(account_ids: Collection[str]) -> dict[str, Account] | None:
    """Lock these accounts, and close their open tables, challenges and rematch offers. Bots keep theirs.

    Call it first in the transaction that starts their game, so that both happen or neither does.
    None means that an offer is being joined or made just now: nothing has changed, so try again later.
    """
    tables, unreadable = [], set()
    for game_id in offers_of(account_ids):
        try:
            # A locked table is not waited for, since that would hold up the caller's other pairings.
            tables.append(lock(game_id, skip_locked=True))
        except UnreadableGame:
            unreadable.add(game_id)  # Nobody can join it either.
    offers = [table for table in tables if table and table.state.status is Status.WAITING]
    # Closing a challenge tells the invited account, so it is locked now, in order with the rest.
    accounts = lock_accounts([*account_ids, *(each for table in offers for each in table.account_ids)])
    # Making or joining an offer needs its host's lock, so this list is final.
    if set(offers_of(account_ids)) - unreadable != {table.id for table in offers}:
        return None
    for table in offers:
        apply(table, end(table.state, None, Reason.CANCELLED, table.now))
    return {account_id: accounts[account_id] for account_id in account_ids if account_id in accounts}
