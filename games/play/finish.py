"""What follows from a game's ending, however it ends, in the transaction that ends it."""

from dataclasses import replace

from core import sql
from games.engine.endings import nobody_played
from games.engine.state import State, Step
from games.play.loading import Table
from games.play.news import tell
from games.ratings.actions import lock_players, rate_game, record_changes
from games.ratings.queries import pair_is_capped

# With no winning seat, `won` is null.
_CLOSE_SEATS = """
    UPDATE games_seat SET live = false, won = (account_id = %(winner)s) WHERE game_id = %(game)s
"""
# No account's id is empty, so against this every seat has lost.
_THE_COMPUTER = ""


def finish(table: Table, step: Step) -> tuple[Table, Step]:
    """The table with its result, and the step with that result in its last event."""
    state = step.state
    *earlier, last = step.events
    unrated_because, changes = _why_unrated(table, state), []
    if not unrated_because and state.winner is not None:
        lock_players(table)
        one, other = table.account_ids
        if pair_is_capped(one, other, table.now):
            unrated_because = "pair_limit"
        else:
            changes = rate_game(table, state.winner)
    result = {
        **last["result"],
        "rated": bool(changes),
        "unrated_because": unrated_because,
        "rating_changes": [change.plain for change in changes],
    }

    tell(table.account_ids, "game_ended", table, status=state.status.value, result=result)
    if changes:
        record_changes(table, changes, reversal=False)
    sql.run(_CLOSE_SEATS, {"game": table.id, "winner": _winners_id(table, state)})
    ended = replace(table, result=result, ended_at=table.now)
    return ended, Step(state, (*earlier, {**last, "result": result}))


def _why_unrated(table: Table, state: State) -> str | None:
    if state.winner is None:
        return "aborted"
    if state.setup.options.computer:
        return "computer"
    if not table.ranked:
        return "casual"
    return "no_play" if nobody_played(state) else None


def _winners_id(table: Table, state: State) -> str | None:
    if state.winner is None:
        return None
    winner = table.people[state.winner]
    return winner.id if winner else _THE_COMPUTER
