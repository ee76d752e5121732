"""Staff's actions on one game."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from django.db import transaction

from accounts.models import Account
from core.sql import database_time
from games.engine import timers
from games.engine.endings import end
from games.engine.fleets import Fleet
from games.engine.state import SEATS, Pauser, Reason, Refused, Seat, Status, require_live
from games.models import AuditEntry, Game
from games.play import correcting, finish, pausing, unreadable
from games.play.clock import compensate_for_outages
from games.play.loading import LoadedGame, UnreadableGame
from games.play.store import apply, locked
from games.staff import names
from games.staff.authority import IN_PLAY, REVEAL_FLEETS, require_over_game
from games.staff.declaring import StaffAction, staff_action
from games.staff.fair_play.measuring import refresh_pairs
from games.staff.forms import AwardForm, CorrectForm, ExtendForm, PauseForm

ADJUDICATE, ANNUL, CORRECT = "games.adjudicate_game", "games.annul_game", "games.correct_game"


@contextmanager
def audited(
    staff: Account,
    action: StaffAction,
    game_id: str,
    reason: str,
    detail: str = "",
    account_id: str | None = None,
) -> Iterator[LoadedGame]:
    """The locked game. If the change is refused, no entry is written; if the entry is, nothing changes."""
    with locked(game_id) as game:
        require_over_game(staff, action, game)
        yield game
        AuditEntry.objects.create(
            at=game.now,
            staff=staff,
            deed=action.name,
            game_id=game_id,
            account_id=account_id,
            detail=detail,
            reason=reason,
        )


def _in_play(game: LoadedGame) -> bool:
    return game.state.status in IN_PLAY


def _is_timed(game: LoadedGame) -> bool:
    return _in_play(game) and timers.timer_running(game.state)


def _winner_named(entry: AuditEntry) -> str | None:
    """The entry stores a seat, so that a deleted name vanishes."""
    return f"To {names.row_name(entry.game, int(entry.detail[-1]))}" if entry.game else None


@staff_action(
    Game,
    "extend",
    "Extend the timer",
    permission=ADJUDICATE,
    warning="Every timer that is running now gets this much longer. The next turn has its usual time.",
    offered=_is_timed,
    form=ExtendForm,
    in_bulk=True,
)
def extend(staff: Account, game_id: str, reason: str, seconds: int) -> None:
    with audited(staff, extend, game_id, reason, f"By {seconds} s") as game:
        game = compensate_for_outages(game)
        apply(game, timers.extend(game.state, seconds, game.now))


def _holders(game: LoadedGame) -> set[Pauser]:
    return {by for by, _ in game.state.pause.notes} if game.state.pause else set()


@staff_action(
    Game,
    "pause",
    "Pause",
    permission=ADJUDICATE,
    warning="The timers stand still, and nobody can move, until you resume the game.",
    offered=lambda game: _in_play(game) and Pauser.STAFF not in _holders(game),
    form=PauseForm,
    in_bulk=True,
)
def pause(staff: Account, game_id: str, reason: str, note: str = "") -> None:
    with audited(staff, pause, game_id, reason) as game:
        if Pauser.STAFF in _holders(game):
            raise Refused("wrong_phase", "Staff have already paused this game.")
        pausing.pause(game, Pauser.STAFF, note)


_GOES_ON = "The game goes on, and each player has at least the time that they had."


@staff_action(
    Game,
    "resume",
    "Resume",
    permission=ADJUDICATE,
    warning=_GOES_ON,
    offered=lambda game: Pauser.STAFF in _holders(game),
    effect=lambda game: (
        "It stays paused until its tournament resumes." if Pauser.ORGANISER in _holders(game) else _GOES_ON
    ),
    in_bulk=True,
)
def resume(staff: Account, game_id: str, reason: str) -> None:
    with audited(staff, resume, game_id, reason) as game:
        require_live(game.state)
        if Pauser.STAFF not in _holders(game):
            raise Refused("wrong_phase", "Staff have not paused this game.")
        pausing.resume(game, Pauser.STAFF)


@staff_action(
    Game,
    "award",
    "Award the win",
    permission=ADJUDICATE,
    warning="The game ends now, and both fleets are shown. A ranked game is rated like any other win.",
    offered=_in_play,
    form=AwardForm,
    describe=_winner_named,
)
def award(staff: Account, game_id: str, reason: str, winner: Seat) -> None:
    with audited(staff, award, game_id, reason, f"To seat {winner}") as game:
        _require_in_play(game)
        apply(game, end(game.state, winner, Reason.ADJUDICATED, game.now))


@staff_action(
    Game,
    "abort",
    "Abort",
    permission=ADJUDICATE,
    warning="The game ends now, with no winner and no rating change. It cannot be resumed.",
    offered=lambda game: not game.ended_at,
    in_bulk=True,
    on_unreadable_game=True,
)
def abort(staff: Account, game_id: str, reason: str) -> None:
    try:
        with audited(staff, abort, game_id, reason) as game:
            apply(game, end(game.state, None, Reason.STAFF, game.now))
    except UnreadableGame:
        _abort_unreadable(staff, game_id, reason)


@transaction.atomic
def _abort_unreadable(staff: Account, game_id: str, reason: str) -> None:
    row = Game.objects.select_for_update(no_key=True).defer("setup", "state").get(id=game_id)
    require_over_game(staff, abort, row)
    unreadable.abort(row)
    AuditEntry.objects.create(at=database_time(), staff=staff, deed=abort.name, game=row, reason=reason)


@staff_action(
    Game,
    "reveal",
    "Reveal the fleets",
    permission=REVEAL_FLEETS,
    warning="You will see both fleets once, while the game goes on. The audit log will say that you looked.",
    offered=_in_play,
    in_api=False,
    shows_fleets=True,
)
def reveal(staff: Account, game_id: str, reason: str) -> list[Fleet]:
    """Both fleets, by seat, once the look has been committed to the log. The salts stay hidden."""
    with audited(staff, reveal, game_id, reason) as game:
        _require_in_play(game)
    return [game.state.side(seat).fleet for seat in SEATS]


def _ratings_undone(game: LoadedGame) -> str:
    changes = game.result["rating_changes"] if game.result else []
    moves = [f"seat {each['seat']} by {each['before'] - each['after']:+}" for each in changes]
    return f"The ratings move: {', and '.join(moves)}."


@staff_action(
    Game,
    "annul",
    "Annul",
    permission=ANNUL,
    warning="What this game added to each rating, or took from it, is undone for good. Later games stand.",
    offered=lambda game: game.result and game.result["rated"],
    effect=_ratings_undone,
    in_bulk=True,
)
def annul(staff: Account, game_id: str, reason: str) -> None:
    with audited(staff, annul, game_id, reason) as game:
        finish.annul(game)
    transaction.on_commit(partial(refresh_pairs, game.account_ids))


def _correction_named(entry: AuditEntry) -> str:
    game = entry.game
    assert game is not None
    return re.sub(r"seat (\d)", lambda found: names.row_name(game, int(found[1])), entry.detail)


def _seat_or_nobody(seat: Seat | None) -> str:
    return "nobody" if seat is None else f"seat {seat}"


_CORRECTS = "Its result changes, and both players are told."
_IN_A_TOURNAMENT = (
    "Its tournament's standings follow, but a knockout's later rounds stay as they were paired. "
    "Reopen the round to change who goes through."
)


@staff_action(
    Game,
    "correct",
    "Correct the result",
    permission=CORRECT,
    warning="The game gets this winner, and its log keeps both results. What it did to the ratings is taken "
    "back, and a ranked game is rated anew. It can be corrected again.",
    effect=lambda game: f"{_CORRECTS} {_IN_A_TOURNAMENT}" if game.tournament_id else _CORRECTS,
    offered=correcting.can_be_corrected,
    form=CorrectForm,
    describe=_correction_named,
)
def correct(staff: Account, game_id: str, reason: str, winner: Seat | None) -> None:
    with locked(game_id) as before:
        detail = f"From {_seat_or_nobody(before.state.winner)} to {_seat_or_nobody(winner)}"
        with audited(staff, correct, game_id, reason, detail) as game:
            correcting.correct(game, winner)
    transaction.on_commit(partial(refresh_pairs, game.account_ids))


def _require_in_play(game: LoadedGame) -> None:
    require_live(game.state)
    if game.state.status is Status.WAITING:
        raise Refused("wrong_phase", "This table is still waiting for its second player.")
