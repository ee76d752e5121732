"""What the routes of one game share."""

from django.http import HttpResponse

from core.api.replies import reply
from core.api.routes import Route
from core.board import OffBoard
from core.problems import FieldError, Problem, bad_field
from games.engine.firing import WrongCount
from games.engine.fleets import IllegalFleet, NoDirection
from games.engine.state import Refused
from games.play import presenters
from games.play.api.fields import off_board
from games.play.loading import LoadedGame, read, require_visible
from games.play.presence import visit

REFUSALS = (400, 403, 409, 413, 422)


class GameRoute(Route):
    """A route under /games/{id}."""

    tag = "Play"

    def game(self) -> LoadedGame:
        """Only the client's own request shows that a player is there."""
        if self.asked_again:
            return require_visible(read(self.kwargs["game_id"]), self.viewer)
        return visit(self.kwargs["game_id"], self.viewer)

    def show(self, game: LoadedGame) -> HttpResponse:
        return reply(presenters.game_detail(game, self.viewer))

    def explain(self, error: Exception) -> Exception:
        error = off_board(self.body, error) if isinstance(error, OffBoard) else _translate(error)
        may_play = self.caller and not self.caller.suspended
        if may_play and isinstance(error, Problem) and error.status in REFUSALS:
            # A refused request still shows that its player is there. And who you are comes first.
            try:
                game = self.game()
                operation = self.operation_for(self.request.method or "")
                if operation and "not_a_player" in operation.errors:
                    game.require_seat(self.me.account_id)
            except Problem as earlier:
                error = error if error.status == 403 else earlier
        return error


def _translate(error: Exception) -> Exception:
    match error:
        case WrongCount():
            return bad_field("squares", error.code, error.detail)
        case Refused():
            return Problem(error.code, error.detail)
        case NoDirection():
            return bad_field(f"{_ship_field(error.ship)}.direction", "required", str(error))
        case IllegalFleet():
            flaws = [FieldError(field=_ship_field(f.ship), code=f.code, detail=f.detail) for f in error.flaws]
            return Problem("illegal_fleet", flaws[0]["detail"], errors=flaws)
    return error


def _ship_field(index: int | None) -> str:
    return "ships" if index is None else f"ships[{index}]"
