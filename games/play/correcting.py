"""Changing the result of a game that has ended. Its log keeps the first result, and gains the new one."""

from dataclasses import replace
from typing import Annotated, Literal

from accounts.notifications import ACCOUNT_EVENTS, notify
from core.shapes import Stamped, stamp
from games.engine.endings import ended
from games.engine.events import Outcome
from games.engine.state import Reason, Refused, Seat, Status, Step
from games.models import CorrectionToCount, RatingChange
from games.models import Seat as SeatRow
from games.play import finish
from games.play.loading import LoadedGame, Result
from games.play.log import ResultCorrected
from games.play.store import apply
from games.ratings.actions import rate_game, record_changes, take_back


@ACCOUNT_EVENTS
class GameCorrected(Stamped):
    """Staff have changed the result of a game of yours."""

    type: Literal["game_corrected"]
    game: Annotated[str, "The game's id."]
    status: Status
    result: Result


def can_be_corrected(game: LoadedGame) -> bool:
    return game.state.over and game.state.full


def correct(game: LoadedGame, winner: Seat | None) -> LoadedGame:
    """For a game that is locked. Giving it back to its first winner gives back the way that they won."""
    before = game.result
    if before is None or not can_be_corrected(game):
        raise Refused(
            "wrong_phase", "Only a game that had both its players, and has ended, can be corrected."
        )
    if winner == before["winner"]:
        raise Refused("wrong_phase", "That is its result already.")
    first = before.get("corrected_from") or Outcome(winner=before["winner"], reason=before["reason"])
    by_staff = Reason.STAFF if winner is None else Reason.ADJUDICATED
    reason = Reason(first["reason"]) if winner == first["winner"] else by_staff
    state = ended(game.state, winner, reason)

    number = game.last_event + 1
    if before["rated"] and before["winner"] is not None:
        take_back(finish.won(game, before["winner"], number), before["rating_changes"])
    annulled = before["unrated_because"] == "annulled"
    unrated_because = "annulled" if annulled else finish.why_unrated(game, state)
    changes: list[RatingChange] = []
    if winner is not None and not unrated_because:
        # Whether the pair had had their rated games for the day was settled when it ended.
        if before["unrated_because"] != "pair_limit":
            changes = rate_game(finish.won(game, winner, number), capped=not before["rated"])
        unrated_because = None if changes else "pair_limit"
    result = finish.result_of(state, unrated_because, changes)
    result["corrected_from"] = first

    at, status = stamp(game.now), state.status
    notify(
        game.account_ids,
        GameCorrected(type="game_corrected", at=at, game=game.id, status=status, result=result),
    )
    if changes:
        record_changes(changes)
    finish.close_seats(game, state, rated=bool(changes))
    if annulled:
        SeatRow.objects.filter(game=game.id).update(won=None)
    if game.tournament_id:
        CorrectionToCount.objects.create(tournament_id=game.tournament_id, game_id=game.id)
    told = ResultCorrected(type="result_corrected", at=at, status=status, result=result)
    return apply(replace(game, result=result), Step(state, (told,)))
