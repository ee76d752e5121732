"""The one reader of a game's log, which is `Event` rows until `games.play.packing` packs it."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import groupby
from typing import Literal

import orjson
from django.db.models import Exists, OuterRef
from django.db.models.fields.json import KT

from core import sql
from core.api.logs import PAGE, LogPage, numbered_event
from core.problems import Problem
from core.shapes import Event, Stamped, stamp
from games.engine.events import GAME_EVENTS, LastEvent, Shot
from games.engine.rules import Rules
from games.engine.state import Status
from games.models import Event as EventRow
from games.play.loading import LoadedGame, Result
from games.play.packing import unpack
from games.play.presenters import Participant, participant

_NO_LIMIT = 2**31 - 1
# One statement, so that a log which is packed meanwhile is seen in one form or the other.
_STORED = """
    SELECT wanted.id,
           (SELECT data FROM games_packedlog WHERE game_id = wanted.id) AS packed,
           (SELECT '[' || string_agg(data::text, ',' ORDER BY number) || ']' FROM games_event
            WHERE game_id = wanted.id AND number > %s AND number <= %s) AS loose
    FROM unnest(%s::text[]) wanted (id)
"""
# There may be tens of thousands of topics, and hardly any come back.
_AHEAD = """
    SELECT topic, last_event
    FROM jsonb_each(%s::text::jsonb) AS asked (topic, heard), LATERAL (
        SELECT last_event FROM games_game WHERE starts_with(topic, 'game:') AND id = split_part(topic, ':', 2)
        UNION ALL
        SELECT last_event FROM accounts_account
        WHERE starts_with(topic, 'account:') AND id = split_part(topic, ':', 2)
    ) log
    WHERE last_event > heard::bigint
"""


@GAME_EVENTS
class PlayerJoined(Stamped):
    """One for each seat, the host's first."""

    type: Literal["player_joined"]
    player: Participant


@GAME_EVENTS
class GameEnded(LastEvent):
    """It stops every timer, and shows both fleets with their salts. Only `result_corrected` can follow."""

    result: Result


@GAME_EVENTS
class ResultCorrected(Stamped):
    """Staff have changed the result of a game that had ended. The latest is the one that counts."""

    type: Literal["result_corrected"]
    status: Status
    result: Result


def game_topic(game_id: str) -> str:
    return f"game:{game_id}"


def game_event(game: LoadedGame, number: int, data: Event, reader_id: str | None = None) -> Event:
    if data["type"] == "player_joined":
        player = participant(game, data["player"]["seat"], game.viewer(reader_id))
        data = PlayerJoined(type="player_joined", at=data["at"], player=player)
    return numbered_event(number, data)


def game_events(
    game: LoadedGame, after: int = 0, limit: int | None = PAGE, *, reader_id: str | None = None
) -> LogPage:
    """Stops at the game's own `last_event`: who may see anything later has not been checked."""
    if after > game.last_event:
        raise Problem("cursor_expired", f"This game has only {game.last_event} events so far.")
    cursor = min(game.last_event, after + limit) if limit else game.last_event
    if cursor == after:
        return LogPage([], after, False)
    stored = _stored([game.id], after, cursor)[game.id]
    events = [game_event(game, *numbered, reader_id) for numbered in enumerate(stored, after + 1)]
    return LogPage(events, cursor, cursor < game.last_event)


def whole_logs(games: Sequence[LoadedGame], reader_id: str | None = None) -> dict[str, list[Event]]:
    """By the game's id, in one query."""
    stored = _stored([game.id for game in games])
    return {
        game.id: [game_event(game, *numbered, reader_id) for numbered in enumerate(stored[game.id], 1)]
        for game in games
    }


def _stored(game_ids: list[str], after: int = 0, last: int = _NO_LIMIT) -> dict[str, list[Event]]:
    """A correction that was made after the packing is a row still."""
    return {
        game_id: [
            *map(_filled_in, (unpack(packed)[after:last] if packed else []) + orjson.loads(loose or "[]"))
        ]
        for game_id, packed, loose in sql.run(_STORED, [after, last, game_ids])
    }


def _filled_in(event: Event) -> Event:
    """Up to 0.2.0 every turn was one shot, and no hit named its ship, so neither was stored."""
    if turn := event.get("turn"):
        turn.setdefault("shots", 1)
    if shot := event.get("shot"):
        shot.setdefault("ship_name", None)
    return event


def silent_since(moment: datetime) -> Exists:
    """A filter for live games whose last event is earlier."""
    last = EventRow.objects.filter(game=OuterRef("id"), number=OuterRef("last_event"))
    return Exists(last.alias(at=KT("data__at")).filter(at__lt=stamp(moment)))


def shots(game_id: str) -> list[Shot]:
    return [event["shot"] for event in _stored([game_id])[game_id] if event["type"] == "shot_fired"]


def as_called(rules: Rules, fired: list[Shot]) -> list[list[Shot]]:
    """A game's shots, grouped as they were called: in salvos, or else one by one."""
    if rules.together and rules.shots != 1:
        return [list(salvo) for _, salvo in groupby(fired, key=lambda shot: shot["seat"])]
    return [[shot] for shot in fired]


def logs_ahead(heard: Mapping[str, int]) -> dict[str, int]:
    """By topic, the number of the last event in each log that goes beyond what has been heard of it."""
    return dict(sql.run(_AHEAD, [sql.as_json(heard)]))
