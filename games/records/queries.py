"""Ended games as self-contained documents."""

from collections.abc import Iterator
from typing import Annotated, TypedDict

from django.db.models import QuerySet

from accounts.models import Account
from accounts.privacy import Viewer
from core.shapes import Event
from games.engine.events import GAME_EVENTS
from games.engine.rules import ruleset_of
from games.engine.state import Refused
from games.lobby.queries import GameFilter, seats_shown
from games.models import Seat
from games.play import log, presenters
from games.play.loading import LoadedGame, read_many
from games.play.rulesets import RulesetJson, describe

FORMAT = 1
BATCH = 20


class Record(TypedDict):
    format: Annotated[int, f"{FORMAT} so far."]
    game: presenters.GameJson
    rules: RulesetJson
    events: list[Annotated[Event, GAME_EVENTS]]


def record_of(game: LoadedGame, account_id: str | None) -> Record:
    if not game.state.over:
        raise Refused("wrong_phase", "A game has a record only once it has ended.")
    return records_of([game], account_id)[0]


def public_records(account: Account, viewer: Viewer, wanted: GameFilter) -> Iterator[list[Record]]:
    """The same for every viewer, unless it takes their club to show who played."""
    return records_at(seats_shown(account, viewer, wanted), account.managed_by_id and viewer.account_id)


def records_at(seats: QuerySet[Seat], viewer_id: str | None) -> Iterator[list[Record]]:
    """Newest first, a few at a time. Nothing is held in the database between batches."""
    seats = seats.filter(live=False).order_by("-created_at", "-game_id")
    rest = seats
    while batch := list(rest.values_list("created_at", "game")[:BATCH]):
        yield records_of(read_many([game_id for _, game_id in batch]), viewer_id)
        created_at, game_id = batch[-1]
        rest = seats.filter(created_at__lte=created_at).exclude(created_at=created_at, game__gte=game_id)


def records_of(games: list[LoadedGame], account_id: str | None) -> list[Record]:
    logs = log.whole_logs(games, account_id)
    return [
        {
            "format": FORMAT,
            "game": presenters.game_detail(game, account_id),
            "rules": _rules(game),
            "events": logs[game.id],
        }
        for game in games
    ]


def _rules(game: LoadedGame) -> RulesetJson:
    """The game's own fleet and timer's lengths, and the choices of its day. Today's may differ."""
    setup = game.state.setup
    rules = describe(ruleset_of(setup.rules), setup.stored_in)
    rules["timers"][setup.options.timer.value] = setup.timers
    return rules
