"""A game's log."""

from typing import Annotated, TypedDict

from django.http import HttpResponse
from rest_framework import serializers
from rest_framework.request import Request

from core.api.callers import Open, Scope
from core.api.logs import LAST_EVENT_ID, LogQuery, LogRoute
from core.api.routes import Operation
from core.rate_limits import charge
from core.shapes import Event
from games.engine.events import GAME_EVENTS
from games.play import log
from games.play.api.base import GameRoute


class GameLogQuery(LogQuery):
    presence = serializers.BooleanField(
        default=True, help_text="`false` keeps a player's stream from counting as their connection."
    )


class GameEvents(TypedDict):
    events: list[Annotated[Event, GAME_EVENTS]]
    last_event: Annotated[int, "The next request's `after`."]


class GameLog(LogRoute, GameRoute):
    def lets_the_suspended_listen(self) -> bool:
        """A suspension ends the player's game, and a stream that is already open on it must tell them so."""
        return self.asked_again and self.game().seat_of(self.viewer) is not None

    @Operation(
        "get_game_events",
        Open.TO_ANYONE,
        {200: GameEvents, 204: None},
        query=GameLogQuery,
        headers=[LAST_EVENT_ID],
        errors=["cursor_expired", "missing_scope"],
    )
    def get(self, request: Request, game_id: str) -> HttpResponse:
        """Read or follow a game's events.

        The log is the same for every reader, and holds no secret before `game_ended`. With `wait`, the
        reply is held until there is an event, unless the game is over.

        With `Accept: text/event-stream` the events come as Server-Sent Events, until `game_ended`; asked
        again from there, the stream answers 204. A player's stream is their presence: from when their last
        one closes they have 60 seconds to come back, unless the game is slow.
        """
        game = self.game()
        onlooker, over = game.seat_of(self.viewer) is None, game.state.over
        plays = not (onlooker or over or game.state.slow) and self.me.may(Scope.PLAY)
        presence_in = game_id if plays and self.streaming and self.query["presence"] else None
        if presence_in and not self.asked_again:
            # Each coming and going is two events, and some readers load the whole log.
            charge("reconnections", self.me.account_id, game_id)
        page = log.game_events(game, self.after or 0, reader_id=self.viewer)
        return self.deliver(
            log.game_topic(game_id), page, over=over, presence_in=presence_in, onlooker=onlooker
        )
