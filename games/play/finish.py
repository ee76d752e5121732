"""What follows from a game's ending, however it ends, in the transaction that ends it."""

from dataclasses import replace

from core import sql
from games.engine.endings import nobody_played
from games.engine.state import State, Step
from games.play.loading import LoadedGame
from games.play.news import tell
from games.ratings.actions import lock_players, rate_game, record_changes
from games.ratings.queries import pair_is_capped

# With no winning seat, `won` is null.
_CLOSE_SEATS = """
    UPDATE games_seat SET live = false, won = (account_id = %(winner)s) WHERE game_id = %(game)s
"""
# No account's id is empty, so against this every seat has lost.
_THE_COMPUTER = ""


def finish(game: LoadedGame, step: Step) -> tuple[LoadedGame, Step]:
    """The table with its result, and the step with that result in its last event."""
    state = step.state
    *earlier, last = step.events
    unrated_because, changes = _why_unrated(game, state), []
    if not unrated_because and state.winner is not None:
        lock_players(game)
        one, other = game.account_ids
        if pair_is_capped(one, other, game.now):
            unrated_because = "pair_limit"
        else:
            changes = rate_game(game, state.winner)
    result = {
        **last["result"],
        "rated": bool(changes),
        "unrated_because": unrated_because,
        "rating_changes": [change.plain for change in changes],
    }

    tell(game.account_ids, "game_ended", game, status=state.status.value, result=result)
    if changes:
        record_changes(game, changes, reversal=False)
    sql.run(_CLOSE_SEATS, {"game": game.id, "winner": _winners_id(game, state)})
    ended = replace(game, result=result, ended_at=game.now)
    return ended, Step(state, (*earlier, {**last, "result": result}))


def _why_unrated(game: LoadedGame, state: State) -> str | None:
    if state.winner is None:
        return "aborted"
    if state.setup.options.computer:
        return "computer"
    if not game.ranked:
        return "casual"
    return "no_play" if nobody_played(state) else None


def _winners_id(game: LoadedGame, state: State) -> str | None:
    if state.winner is None:
        return None
    winner = game.people[state.winner]
    return winner.id if winner else _THE_COMPUTER
