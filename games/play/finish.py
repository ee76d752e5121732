"""What follows from a game's ending, however it ends, in the transaction that ends it. And undoing that."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Literal, NotRequired

from accounts.notifications import ACCOUNT_EVENTS, notify
from core import sql
from core.shapes import Stamped, stamp
from games.engine.endings import nobody_played
from games.engine.state import JsonObject, Reason, Refused, Seat, Side, State, Status, Step
from games.models import Game, RatingChange, Visibility
from games.models import Seat as SeatRow
from games.play.loading import LoadedGame, Result
from games.ratings.actions import WonGame, rate_game, record_changes, take_back

# Written by hand, since a sweep may have a thousand games to end.
_CLOSE_SEATS = """
    UPDATE games_seat seat
    SET live = false, won = new.won, ended_at = new.ended_at, public = new.public, ruleset = new.ruleset,
        opponent_id = new.opponent_id, shots = new.shots, hits = new.hits, sank_all = new.sank_all,
        rated = new.rated
    FROM jsonb_populate_recordset(NULL::games_seat, %s::text::jsonb) new
    WHERE seat.game_id = %s AND seat.account_id = new.account_id
"""


@ACCOUNT_EVENTS
class GameEnded(Stamped):
    """A game of yours, or a challenge to you, has ended."""

    type: Literal["game_ended"]
    game: Annotated[str, "The game's id."]
    status: Status
    result: Result
    decline_reason: NotRequired[Annotated[str, "If a challenge was declined with one."]]


def finish(game: LoadedGame, step: Step) -> tuple[LoadedGame, Step]:
    """The game with its result, and the step with that result in its last event."""
    state, (*earlier, last) = step
    unrated_because, changes = why_unrated(game, state), []
    if not unrated_because and state.winner is not None:
        changes = rate_game(won(game, state.winner))
        unrated_because = None if changes else "pair_limit"
    result = result_of(state, unrated_because, changes)
    notice = GameEnded(
        type="game_ended", at=stamp(game.now), game=game.id, status=state.status, result=result
    )
    if game.decline_reason:
        notice["decline_reason"] = game.decline_reason
    notify(game.account_ids, notice)
    if changes:
        record_changes(changes)
    close_seats(game, state, rated=bool(changes))
    return replace(game, result=result, ended_at=game.now), Step(
        state, (*earlier, {**last, "result": result})
    )


def result_of(state: State, unrated_because: str | None, changes: list[RatingChange]) -> Result:
    assert state.reason is not None, "the game is over"
    result = Result(
        winner=state.winner,
        reason=state.reason,
        rated=bool(changes),
        unrated_because=unrated_because,
        rating_changes=[
            {"seat": seat, "before": change.before, "after": change.after}
            for seat, change in enumerate(changes)
        ],
    )
    if nobody_played(state):
        result["nobody_moved"] = True
    return result


def close_seats(game: LoadedGame, state: State, *, rated: bool) -> None:
    sql.run(_CLOSE_SEATS, [sql.as_json(list(_seat_results(game, state, rated))), game.id])


def _seat_results(game: LoadedGame, state: State, rated: bool) -> Iterator[JsonObject]:
    """What each account's seat keeps of a game that has ended, by column."""
    for seat, person in enumerate(game.people):
        if person:
            opponent, target = game.people[1 - seat], state.sides[1 - seat] or Side()
            yield {
                "account_id": person.id,
                "won": None if state.winner is None or nobody_played(state) else state.winner == seat,
                "ended_at": game.ended_at or game.now,
                "public": game.visibility == Visibility.PUBLIC,
                "ruleset": state.setup.rules.name,
                "opponent_id": opponent and opponent.id,
                "shots": target.struck.bit_count(),
                "hits": (target.struck & target.occupied).bit_count(),
                "sank_all": state.winner == seat and state.reason is Reason.SUNK,
                "rated": rated and not person.house,
            }


def annul(game: LoadedGame) -> None:
    """For a game that is locked. Its result then says so; its log stands."""
    result = game.result
    if result is None or result["winner"] is None or not result["rated"]:
        raise Refused("wrong_phase", "Only a rated game can be annulled, and only once.")
    take_back(won(game, result["winner"]), result["rating_changes"])
    annulled: Result = {**result, "rated": False, "unrated_because": "annulled", "rating_changes": []}
    Game.objects.filter(id=game.id).update(result=annulled)
    SeatRow.objects.filter(game=game.id).update(won=None)


def why_unrated(game: LoadedGame, state: State) -> str | None:
    if state.winner is None:
        return "aborted"
    if state.setup.options.computer:
        return "computer"
    if not game.ranked:
        return "casual"
    return "no_play" if nobody_played(state) else None


def won(game: LoadedGame, winner: Seat, correction: int = 0) -> WonGame:
    players = [person.id for person in game.people if person]
    return WonGame(game.id, game.state.setup.rules.name, players, winner, game.now, correction)
