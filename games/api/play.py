"""Reading a game and moving in it."""

from django.http import HttpResponse
from rest_framework.request import Request

from accounts.api.inputs import Input, WholeNumber
from accounts.api.replies import reply
from accounts.api.routes import Open, Operation
from accounts.api.shapes import page_of
from accounts.models import Scope
from games.actions import play
from games.api import shapes
from games.api.base import GameRoute, WaitQuery
from games.api.fields import FleetInput, SquareField, placements
from games.queries import logs, views

PLACING_ERRORS = ["not_a_player", "game_over", "already_ready", "wrong_phase"]


class ShotInput(Input):
    square = SquareField(help_text="Like `B7`.")
    number = WholeNumber(
        required=False,
        min_value=-(2**31),
        max_value=2**31 - 1,
        help_text="The game's `turn.number`. It makes the shot safe to retry.",
    )


class OneGame(GameRoute):
    @Operation("get_game", Open.TO_ANYONE, {200: shapes.Game}, query=WaitQuery, errors=["missing_scope"])
    def get(self, request: Request, game_id: str) -> HttpResponse:
        """Read a game, as you may see it.

        With `wait`, the reply is held until you have something to do (a fleet to declare ready, or the
        turn), or the game is over.
        """
        table = self.table()
        if self.query["wait"] and not views.awaits(table, self.viewer):
            onlooker = table.seat_of(self.viewer) is None
            self.hold(
                logs.game_topic(game_id), table.last_event, seconds=self.query["wait"], onlooker=onlooker
            )
        return self.show(table)


class Fleet(GameRoute):
    @Operation(
        "place_fleet",
        Scope.PLAY,
        {200: shapes.Game},
        body=FleetInput,
        errors=[*PLACING_ERRORS, "invalid_square", "illegal_fleet"],
        move=True,
    )
    def put(self, request: Request, game_id: str) -> HttpResponse:
        """Replace your whole layout.

        An illegal one is refused and the last one stays: `errors[].code` is `overlap`, `touching`,
        `off_board` or `wrong_ships`.
        """
        ships = placements(self.body["ships"])
        return self.show(play.place_fleet(game_id, self.me.account_id, ships, ready=self.body["ready"]))


class Shuffle(GameRoute):
    @Operation("shuffle_fleet", Scope.PLAY, {200: shapes.Game}, errors=PLACING_ERRORS, move=True)
    def post(self, request: Request, game_id: str) -> HttpResponse:
        """Get a new random layout."""
        return self.show(play.shuffle(game_id, self.me.account_id))


class Ready(GameRoute):
    @Operation(
        "declare_ready",
        Scope.PLAY,
        {200: shapes.Game},
        errors=["not_a_player", "game_over", "wrong_phase"],
        move=True,
    )
    def post(self, request: Request, game_id: str) -> HttpResponse:
        """Declare ready with the layout that you have."""
        return self.show(play.declare_ready(game_id, self.me.account_id))


class Shots(GameRoute):
    @Operation(
        "fire",
        Scope.PLAY,
        {201: shapes.Fired, 200: shapes.Fired},
        body=ShotInput,
        errors=[
            "not_a_player",
            "invalid_square",
            "game_over",
            "wrong_phase",
            "stale_shot",
            "not_your_turn",
            "already_fired",
        ],
        move=True,
    )
    def post(self, request: Request, game_id: str) -> HttpResponse:
        """Fire a shot.

        The reply is sent once the shot is stored. A shot sent with its `number` happens once: a repeat
        answers 200 with the same `shot`, even after the game has ended, and any other number than the
        current one is `stale_shot`.
        """
        fired = play.fire(game_id, self.me.account_id, self.body["square"], self.body.get("number"))
        return reply(
            {"shot": fired.shot, "game": views.game(fired.table, self.viewer)}, 200 if fired.repeat else 201
        )

    @Operation("list_shots", Open.TO_ANYONE, {200: page_of(shapes.Shot)}, errors=["missing_scope"])
    def get(self, request: Request, game_id: str) -> HttpResponse:
        """List every shot so far, in order, on one page."""
        return reply({"results": logs.shots(self.table().id), "next": None})


class Leave(GameRoute):
    @Operation("leave_game", Scope.PLAY, {200: shapes.Game}, errors=["not_a_player"], move=True)
    def post(self, request: Request, game_id: str) -> HttpResponse:
        """Leave: forfeit the game, or close a table that has not filled."""
        return self.show(play.leave(game_id, self.me.account_id))
