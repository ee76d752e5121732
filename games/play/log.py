"""The numbered logs of games and of accounts."""

from collections.abc import Collection
from typing import Any, NamedTuple

from accounts.models import Account
from core import sql
from core.problems import Problem
from games.engine.state import Event as Told
from games.models import AccountEvent, Event
from games.play.loading import LoadedGame
from games.play.presenters import who

PAGE = 500

# One array holds the ids, of which there may be thousands.
_LAST_EVENTS = """
    SELECT 'game:' || id, last_event FROM games_game WHERE id = ANY(%(ids)s)
    UNION ALL
    SELECT 'account:' || id, last_event FROM accounts_account WHERE id = ANY(%(ids)s)
"""


class LogPage(NamedTuple):
    """`cursor` is the number of the last event here, and `more` whether the log goes on past it."""

    events: list[Told]
    cursor: int
    more: bool


def game_topic(game_id: str) -> str:
    return f"game:{game_id}"


def account_topic(account_id: str) -> str:
    return f"account:{account_id}"


def game_event(game: LoadedGame, number: int, data: Told) -> Told:
    event = _numbered(number, data)
    if event["type"] == "player_joined":
        event["player"] = who(game, data["player"]["seat"])
    return event


def game_events(game: LoadedGame, after: int = 0, limit: int | None = PAGE) -> LogPage:
    """Stops at the table's own `last_event`: who may see anything later has not been checked."""
    if after > game.last_event:
        raise Problem("cursor_expired", f"This game has only {game.last_event} events so far.")
    cursor = min(game.last_event, after + limit) if limit else game.last_event
    if cursor == after:
        return LogPage([], after, False)
    rows = Event.objects.filter(game=game.id, number__gt=after, number__lte=cursor).order_by("number")
    events = [game_event(game, number, data) for number, data in rows.values_list("number", "data")]
    return LogPage(events, cursor, cursor < game.last_event)


def shots(game_id: str) -> list[dict[str, Any]]:
    rows = Event.objects.filter(game=game_id, data__type="shot_fired").order_by("number")
    return [data["shot"] for data in rows.values_list("data", flat=True)]


def shot(game_id: str, number: int) -> dict[str, Any]:
    found: dict[str, Any] = Event.objects.get(game=game_id, data__shot__number=number).data["shot"]
    return found


def account_events(account_id: str, after: int | None) -> LogPage:
    """From the oldest event kept, unless `after` says otherwise."""
    last = Account.objects.values_list("last_event", flat=True).get(id=account_id)
    if after is not None and after > last:
        raise Problem("cursor_expired", f"Your log has only {last} events so far.")
    if after == last:
        return LogPage([], last, False)
    rows = AccountEvent.objects.filter(account=account_id, number__gt=after or 0, number__lte=last)
    events = [_numbered(*row) for row in rows.order_by("number").values_list("number", "data")[:PAGE]]
    if after is not None and not (events and events[0]["id"] == after + 1):
        raise Problem(
            "cursor_expired", "Those events are no longer kept. Go on from `last_event` of `GET /me`."
        )
    _name_challengers(events)
    cursor = events[-1]["id"] if events else last
    return LogPage(events, cursor, cursor < last)


def _name_challengers(events: list[Told]) -> None:
    if challenges := [event for event in events if "by" in event]:
        challengers = Account.objects.filter(id__in={event["by"] for event in challenges})
        names = dict(challengers.values_list("id", "username"))
        for event in challenges:
            event["by"] = names[event["by"]]


def _numbered(number: int, data: Told) -> Told:
    return {"id": number, "type": data["type"], "at": data["at"], **data}


def last_events(topics: Collection[str]) -> dict[str, int]:
    """The number of the last event in each topic's log."""
    ids = [topic.partition(":")[2] for topic in topics]
    return dict(sql.run(_LAST_EVENTS, {"ids": ids}))
