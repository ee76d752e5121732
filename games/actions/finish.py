"""What follows from a game's ending, however it ends, in the transaction that ends it."""

from dataclasses import replace

from accounts.actions import lock_accounts
from accounts.models import Account
from games.actions.news import tell
from games.actions.ratings import rate_game, record_changes
from games.engine.state import State, Step
from games.models import Seat
from games.queries.ratings import pair_is_capped
from games.queries.tables import Table


def finish(table: Table, step: Step) -> tuple[Table, Step]:
    """The table with its result, and the step with that result in its last event."""
    state = step.state
    *earlier, last = step.events
    accounts = lock_accounts(table.account_ids)
    players = [accounts[person.id] for person in table.people if person]
    unrated_because = _why_unrated(table, state, players)
    changes = [] if unrated_because or state.winner is None else rate_game(table, players, state.winner)
    result = {
        **last["result"],
        "rated": bool(changes),
        "unrated_because": unrated_because,
        "rating_changes": changes,
    }

    for account in players:
        won = None if state.winner is None else state.winner == table.seat_of(account.id)
        Seat.objects.filter(game=table.id, account=account).update(live=False, won=won)
    for account in accounts.values():
        tell(account, "game_ended", table.id, table.now, status=state.status.value, result=result)
    record_changes(table, players, changes, reversal=False)
    return replace(table, result=result, ended_at=table.now), Step(
        state, (*earlier, {**last, "result": result})
    )


def _why_unrated(table: Table, state: State, players: list[Account]) -> str | None:
    if state.winner is None:
        return "aborted"
    if state.setup.options.computer:
        return "computer"
    if not table.ranked:
        return "casual"
    return "pair_limit" if pair_is_capped(players[0].id, players[1].id, table.now) else None
