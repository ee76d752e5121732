"""The events of games and of accounts, as the schema publishes them."""

from typing import Any

from drf_spectacular.utils import PolymorphicProxySerializer, extend_schema_field
from rest_framework import serializers as fields

from core.api.shapes import Shape, word
from games.play.api import shapes

GAME_EVENTS: list[type[Shape]] = []
ACCOUNT_EVENTS: list[type[Shape]] = []


class AnyEvent(Shape):
    """What every event has. Ignore those of a `type` that you do not know."""

    id = fields.IntegerField(help_text="The event's number in its log: 1, 2, 3 and so on, with no gap.")
    type = fields.CharField()
    at = fields.DateTimeField()


def _event(log: list[type[Shape]], kind: str, about: str, **carried: Any) -> None:
    name = ("My" if log is ACCOUNT_EVENTS else "") + kind.title().replace("_", "") + "Event"
    if log is ACCOUNT_EVENTS:
        carried["game"] = fields.CharField(help_text="The game's id.")
    log.append(type(name, (AnyEvent,), {"__doc__": about, "type": fields.ChoiceField([kind]), **carried}))


def _by_seat(child: Any) -> fields.ListField:
    return fields.ListField(child=child, min_length=2, max_length=2, help_text="By seat.")


_event(GAME_EVENTS, "player_joined", "One for each seat, the host's first.", player=shapes.Participant())
_event(GAME_EVENTS, "placing_started", "Each player now has a random layout.", deadline=shapes.deadline())
_event(
    GAME_EVENTS,
    "player_ready",
    "A player's fleet is fixed.",
    seat=shapes.seat(),
    automatic=fields.BooleanField(),
    fleet_commitment=fields.CharField(),
)
_event(GAME_EVENTS, "firing_started", "Both are ready.", turn=shapes.Turn(), deadline=shapes.deadline())
_event(
    GAME_EVENTS,
    "timed_out",
    "Comes before the automatic ready, shot or forfeit.",
    seat=shapes.seat(),
    timeouts=fields.IntegerField(),
)
_event(
    GAME_EVENTS,
    "shot_fired",
    "A shot that is not automatic also clears its player's time-outs.",
    shot=shapes.Shot(),
    turn=shapes.Turn(allow_null=True),
    deadline=shapes.deadline(),
)
_event(
    GAME_EVENTS,
    "player_away",
    "A player's last stream has closed.",
    seat=shapes.seat(),
    away_until=fields.DateTimeField(),
)
_event(
    GAME_EVENTS,
    "player_back",
    "A player is no longer away.",
    seat=shapes.seat(),
    away_until=fields.DateTimeField(allow_null=True),
)
_event(
    GAME_EVENTS,
    "deadline_extended",
    "The running timers have been given more time.",
    deadline=shapes.deadline(),
    away_until=_by_seat(fields.DateTimeField(allow_null=True)),
    reason=word(["outage", "staff"]),
)
_event(
    GAME_EVENTS,
    "game_ended",
    "Always the last. It stops every timer, and shows both fleets with the salts of their commitments.",
    status=shapes.status(),
    result=shapes.Result(),
    turn=shapes.Turn(allow_null=True),
    deadline=shapes.deadline(),
    fleets=_by_seat(fields.ListField(child=shapes.Ship(), allow_null=True)),
    salts=_by_seat(fields.CharField(allow_null=True)),
)

_event(
    ACCOUNT_EVENTS,
    "challenged",
    "Join the game, or decline it.",
    by=fields.CharField(allow_null=True, help_text="A username. Null for a guest."),
)
_event(ACCOUNT_EVENTS, "game_started", "Placing has started in a game of yours.")
_event(
    ACCOUNT_EVENTS,
    "game_ended",
    "A game of yours, or a challenge to you, has ended.",
    status=shapes.status(),
    result=shapes.Result(),
)
_event(
    ACCOUNT_EVENTS,
    "rating_changed",
    "A rated game has ended, or has been annulled.",
    ruleset=shapes.ruleset(),
    before=fields.IntegerField(),
    after=fields.IntegerField(),
)


def event_list(name: str, log: list[type[Shape]]) -> fields.ListField:
    union = PolymorphicProxySerializer(name, [*log, AnyEvent], resource_type_field_name=None)
    return fields.ListField(child=extend_schema_field(union)(type(name, (fields.JSONField,), {}))())


class GameEvents(Shape):
    events = event_list("GameEvent", GAME_EVENTS)
    last_event = fields.IntegerField(help_text="The next request's `after`.")


class AccountEvents(Shape):
    events = event_list("AccountEvent", ACCOUNT_EVENTS)
    last_event = fields.IntegerField(help_text="The next request's `after`.")
