"""What the routes of games share."""

import math
from typing import Any

from django.http import HttpResponse
from rest_framework import serializers

from core.api.callers import Scope
from core.api.inputs import Input
from core.api.replies import reply
from core.api.routes import Route
from core.exchange import Hold
from core.problems import FieldError, Problem, bad_field
from games.engine.fleets import IllegalFleet, NoDirection
from games.engine.state import Refused
from games.play import presenters
from games.play.loading import LoadedGame, read, require_visible
from games.play.presence import visit

MAX_WAIT = 30
REFUSALS = (400, 403, 409, 413, 422)


class WaitQuery(Input):
    wait = serializers.FloatField(
        min_value=0,
        default=0,
        help_text=f"Seconds to hold the request for. Over {MAX_WAIT} means {MAX_WAIT}.",
    )

    def validate_wait(self, wait: float) -> float:
        if math.isnan(wait):
            raise serializers.ValidationError("Give a number of seconds.")
        return min(wait, MAX_WAIT)


class GamesRoute(Route):
    @property
    def viewer(self) -> str | None:
        """The account whose secrets the reply may show."""
        if self.caller is None:
            return None
        self.require(Scope.READ)
        return self.caller.account_id

    def show(self, game: LoadedGame, status: int = 200) -> HttpResponse:
        return reply(presenters.game_detail(game, self.viewer), status)

    def hold(self, topic: str, cursor: int, **how: Any) -> None:
        account_id, token_id = (self.caller.account_id, self.caller.token_id) if self.caller else (None, None)
        self.exchange.hold = Hold(topic, cursor, account_id, token_id, **how)


class GameRoute(GamesRoute):
    """A route under /games/{id}."""

    tag = "Play"

    def game(self) -> LoadedGame:
        """Only the client's own request shows that a player is there."""
        if self.asked_again:
            return require_visible(read(self.kwargs["game_id"]), self.viewer)
        return visit(self.kwargs["game_id"], self.viewer)

    def handle_exception(self, exc: Exception) -> HttpResponse:  # type: ignore[override]
        error = _translate(exc)
        if (
            isinstance(error, Problem)
            and self.caller
            and not self.caller.suspended
            and error.status in REFUSALS
        ):
            # A refused request still shows that its player is there. And who you are comes first.
            try:
                game = self.game()
                operation = self.operation_for(self.request.method or "")
                if operation and "not_a_player" in operation.errors:
                    game.require_seat(self.me.account_id)
            except Problem as earlier:
                error = error if error.status == 403 else earlier
        return super().handle_exception(error)


def _translate(error: Exception) -> Exception:
    match error:
        case Refused():
            return Problem(error.code, error.detail)
        case NoDirection():
            return bad_field(f"ships[{error.ship}].direction", "required", str(error))
        case IllegalFleet():
            flaws: list[FieldError] = [
                {
                    "field": "ships" if f.ship is None else f"ships[{f.ship}]",
                    "code": f.code,
                    "detail": f.detail,
                }
                for f in error.flaws
            ]
            return Problem("illegal_fleet", flaws[0]["detail"], errors=flaws)
    return error
