"""Who may meet, and starting their game. Every account passed in must be locked."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Annotated, Any, Literal

from django.conf import settings

from accounts.models import Account
from accounts.notifications import ACCOUNT_EVENTS, notify
from accounts.privacy import are_members
from accounts.relations import either_blocks
from accounts.site import require_no_maintenance
from ai.placing import hide_fleet
from core.ids import new_id
from core.problems import CODES, Problem
from core.rate_limits import charge
from core.shapes import Stamped, stamp
from core.sql import database_time
from games.engine.fleets import Fleet, fleet_on
from games.engine.placing import declare_ready, place, sit
from games.engine.rules import Level, Options, Rules
from games.engine.state import COMPUTER_SEAT, Refused, Seat, Setup, Side, State, Step
from games.lobby.queries import ANY_LIVE, seats_of
from games.models import Game, Origin, Visibility
from games.models import Seat as SeatRow
from games.play.charts import empty_chart
from games.play.expert_memory import openings_before
from games.play.loading import LoadedGame, Person
from games.play.rulesets import timers_for
from games.play.store import CHANCE, apply, new_row

MAX_LIVE_GAMES = 100


@ACCOUNT_EVENTS
class GameStarted(Stamped):
    """Placing has started in a game of yours."""

    type: Literal["game_started"]
    game: Annotated[str, "The game's id."]


@dataclass(frozen=True)
class Verdict:
    """True if two accounts may meet. Otherwise it says why not, in words for the first of them."""

    code: str = ""
    detail: str = ""

    def __bool__(self) -> bool:
        return not self.code


def may_meet(one: Account, other: Account | None, *, heed_blocks: bool = True) -> Verdict:
    """The one rule for a challenge, a table, a rematch and a pairing."""
    if other is None or not (one.is_active and other.is_active):
        return Verdict("unknown_player", "There is no player of that name who can play.")
    if one == other:
        return Verdict("yourself", "You cannot challenge yourself. Name another player.")
    for club_id in {one.managed_by_id, other.managed_by_id}:
        if club_id and not are_members(club_id, [one.id, other.id]):
            return Verdict("challenge_refused", "A member whom a club manages plays only within that club.")
    if heed_blocks and either_blocks(one.id, other.id):
        return Verdict("challenge_refused", "This table is not open to you. Join another, or open your own.")
    return Verdict()


def start_game(game: LoadedGame, *players: Account) -> LoadedGame:
    """Fill the free seats, in order, with the players who have none, and then with any computer.

    A house bot must come second.
    """
    verdict = may_meet(*players) if players[1:] else Verdict()
    if verdict.code in CODES:
        raise Problem(verdict.code, verdict.detail)
    if not verdict:
        raise Refused("game_over", "Your opponent can no longer play. Open a new table.")
    started = GameStarted(type="game_started", at=stamp(game.now), game=game.id)
    notify([account.id for account in players], started)
    for account in players:
        if game.seat_of(account.id) is None:
            game = seat_account(game, game.state.sides.index(None), account)
    if game.state.setup.options.computer:
        game = apply(game, sit(game.state, COMPUTER_SEAT, Side(computer=True), game.now, CHANCE))
    return apply(game, ready_computer(game)) if game.computer_level else game


def empty_table(
    rules: Rules,
    options: Options,
    visibility: str,
    now: datetime,
    *,
    invite: Account | None = None,
    rematch_of: str | None = None,
    origin: str = Origin.TABLE.value,
    ranked: bool = False,
    tournament_id: str | None = None,
) -> LoadedGame:
    """It is not stored."""
    return LoadedGame(
        state=State(new_id(), Setup(rules, options, timers_for(options.timer))),
        invite=person_of(invite) if invite else None,
        origin=origin,
        ranked=ranked,
        visibility=visibility_with(visibility, invite),
        rematch_of_id=rematch_of,
        tournament_id=tournament_id,
        created_at=now,
        due_at=now,
        compensated_until=now,
        now=now,
    )


def new_table(rules: Rules, options: Options, visibility: str, **more: Any) -> LoadedGame:
    """An `empty_table`, stored. It must get its first player in the same transaction."""
    game = empty_table(rules, options, visibility, database_time(), **more)
    new_row(game).save(force_insert=True)
    return game


def seat_account(game: LoadedGame, seat: Seat, account: Account) -> LoadedGame:
    step = sit(game.state, seat, Side(computer=bool(account.house)), game.now, CHANCE)
    visibility = visibility_with(game.visibility, account)
    Game.objects.filter(id=game.id).update(visibility=visibility, **{f"seat{seat}": account})
    SeatRow.objects.create(game_id=game.id, account=account, created_at=game.created_at)
    people = (person_of(account), game.people[1]) if seat == 0 else (game.people[0], person_of(account))
    return apply(replace(game, people=people, visibility=visibility), step)


def visibility_with(asked: str, *accounts: Account | None) -> str:
    """A managed member's game is never public, which keeps it out of every public list and count."""
    return Visibility.PRIVATE.value if any(each and each.managed_by_id for each in accounts) else asked


def ready_computer(game: LoadedGame) -> Step:
    step = Step(game.state)
    if game.computer_level in (Level.HARD, Level.EXPERT):
        step = step.then(place, COMPUTER_SEAT, _hidden_fleet(game), game.now)
    return step.then(declare_ready, COMPUTER_SEAT, game.now, CHANCE)


def _hidden_fleet(game: LoadedGame) -> Fleet:
    rules = game.state.setup.rules
    openings = openings_before(game) if game.computer_level is Level.EXPERT else ()
    hidden = hide_fleet(empty_chart(rules), CHANCE, openings)
    return fleet_on(rules, hidden) if hidden else game.state.side(COMPUTER_SEAT).fleet


def person_of(account: Account) -> Person:
    return Person(
        account.id, account.username, account.kind, account.house, account.managed_by_id, account.display_name
    )


def admit(account: Account) -> None:
    """For a locked account that is about to take a seat at a table. The queue and tournaments never ask."""
    require_no_maintenance()
    if settings.RATE_LIMITS and seats_of(account.id, ANY_LIVE).count() >= MAX_LIVE_GAMES:
        raise Problem("too_many_games", f"You have {MAX_LIVE_GAMES} live games. Finish or leave one first.")
    charge("new_games", account.id)
