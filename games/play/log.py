"""The one reader of a game's log. Nothing else may query `Event` rows, so that their form can change."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Literal

from django.db.models import Exists, OuterRef
from django.db.models.fields.json import KT

from core import sql
from core.api.logs import PAGE, LogPage, numbered_event
from core.problems import Problem
from core.shapes import Event, Stamped, stamp
from games.engine.events import GAME_EVENTS, LastEvent, Shot
from games.models import Event as EventRow
from games.play.loading import LoadedGame, Result
from games.play.presenters import Participant, participant

# One array holds the ids, of which there may be thousands.
_LAST_EVENTS = """
    SELECT 'game:' || id, last_event FROM games_game WHERE id = ANY(%(ids)s)
    UNION ALL
    SELECT 'account:' || id, last_event FROM accounts_account WHERE id = ANY(%(ids)s)
"""


@GAME_EVENTS
class PlayerJoined(Stamped):
    """One for each seat, the host's first."""

    type: Literal["player_joined"]
    player: Participant


@GAME_EVENTS
class GameEnded(LastEvent):
    """Always the last. It stops every timer, and shows both fleets with the salts of their commitments."""

    result: Result


def game_topic(game_id: str) -> str:
    return f"game:{game_id}"


def game_event(game: LoadedGame, number: int, data: Event) -> Event:
    if data["type"] == "player_joined":
        data = PlayerJoined(
            type="player_joined", at=data["at"], player=participant(game, data["player"]["seat"])
        )
    return numbered_event(number, data)


def game_events(game: LoadedGame, after: int = 0, limit: int | None = PAGE) -> LogPage:
    """Stops at the game's own `last_event`: who may see anything later has not been checked."""
    if after > game.last_event:
        raise Problem("cursor_expired", f"This game has only {game.last_event} events so far.")
    cursor = min(game.last_event, after + limit) if limit else game.last_event
    if cursor == after:
        return LogPage([], after, False)
    rows = EventRow.objects.filter(game=game.id, number__gt=after, number__lte=cursor).order_by("number")
    events = [game_event(game, number, data) for number, data in rows.values_list("number", "data")]
    return LogPage(events, cursor, cursor < game.last_event)


def whole_logs(games: Sequence[LoadedGame]) -> dict[str, list[Event]]:
    """By the game's id, in one query."""
    by_id, logs = {game.id: game for game in games}, defaultdict(list)
    rows = EventRow.objects.filter(game__in=by_id).order_by("game_id", "number")
    for game_id, number, data in rows.values_list("game", "number", "data"):
        logs[game_id].append(game_event(by_id[game_id], number, data))
    return logs


def silent_since(moment: datetime) -> Exists:
    """A filter for games whose last event is earlier."""
    last = EventRow.objects.filter(game=OuterRef("id"), number=OuterRef("last_event"))
    return Exists(last.alias(at=KT("data__at")).filter(at__lt=stamp(moment)))


def shots(game_id: str) -> list[Shot]:
    rows = EventRow.objects.filter(game=game_id, data__type="shot_fired").order_by("number")
    return [data["shot"] for data in rows.values_list("data", flat=True)]


def shot(game_id: str, number: int) -> Shot:
    found: Shot = EventRow.objects.get(game=game_id, data__shot__number=number).data["shot"]
    return found


def last_events(topics: Collection[str]) -> dict[str, int]:
    """The number of the last event in each topic's log."""
    ids = [topic.partition(":")[2] for topic in topics]
    return dict(sql.run(_LAST_EVENTS, {"ids": ids}))
