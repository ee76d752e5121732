"""Ended games as self-contained documents."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict, replace

from games.engine.rules import RULESETS
from games.engine.state import Plain, Refused
from games.lobby.queries import EVERY_GAME, GameFilter, public_seats_of
from games.models import Event
from games.play import log, presenters
from games.play.loading import Table, read_many
from games.play.rulesets import describe

FORMAT = 1
BATCH = 20


def record_of(table: Table, account_id: str | None) -> Plain:
    if not table.state.over:
        raise Refused("wrong_phase", "A game has a record only once it has ended.")
    return _records([table], account_id)[0]


def public_records(account_id: str, wanted: GameFilter = EVERY_GAME) -> Iterator[list[Plain]]:
    """Newest first, a few at a time. Nothing is held in the database between batches."""
    seats = public_seats_of(account_id, wanted).filter(live=False).order_by("-created_at", "-game_id")
    rest = seats
    while batch := list(rest.values_list("created_at", "game")[:BATCH]):
        yield _records(read_many([game_id for _, game_id in batch]), None)
        created_at, game_id = batch[-1]
        rest = seats.filter(created_at__lte=created_at).exclude(created_at=created_at, game__gte=game_id)


def _records(tables: list[Table], account_id: str | None) -> list[Plain]:
    rows = Event.objects.filter(game__in=[table.id for table in tables]).order_by("game_id", "number")
    events = defaultdict(list)
    for game_id, number, data in rows.values_list("game", "number", "data"):
        events[game_id].append((number, data))
    return [
        {
            "format": FORMAT,
            "game": presenters.game(table, account_id),
            "rules": _rules(table),
            "events": [log.game_event(table, number, data) for number, data in events[table.id]],
        }
        for table in tables
    ]


def _rules(table: Table) -> Plain:
    """The game's own copy of the fleet and of its timer's lengths, which today's may differ from."""
    setup = table.state.setup
    rules = describe(replace(RULESETS[setup.rules.name], rules=setup.rules))
    rules["timers"][setup.options.timer.value] = setup.timers and asdict(setup.timers)
    return rules
