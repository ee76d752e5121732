"""Reading a game and moving in it."""

from typing import TypedDict

from django.http import HttpResponse
from rest_framework import serializers
from rest_framework.request import Request

from accounts.models import Kind
from core.api.callers import Bearer, Open, Scope
from core.api.inputs import Input, WholeNumber, preference
from core.api.logs import WaitQuery
from core.api.paging import ShortListQuery, short_list
from core.api.replies import reply
from core.api.routes import Operation
from core.rate_limits import charge
from core.shapes import PageOf
from games.engine.events import Shot
from games.engine.firing import MAX_PLAN
from games.engine.house_rules import MOST_SHIPS
from games.play import actions, log, presenters
from games.play.api.base import GameRoute
from games.play.api.fields import FleetInput, SquareField, placements
from games.play.presenters import GameJson

PLACING_ERRORS = ["not_a_player", "game_over", "paused", "already_ready", "wrong_phase"]
FIRING_ERRORS = [
    "not_a_player",
    "invalid_square",
    "game_over",
    "paused",
    "wrong_phase",
    "stale_shot",
    "not_your_turn",
    "already_fired",
]
A_LIST = 'Send a list of squares, like ["B7", "C8"].'


def shot_number(help_text: str) -> WholeNumber:
    return WholeNumber(required=False, min_value=-(2**31), max_value=2**31 - 1, help_text=help_text)


class ShotInput(Input):
    square = SquareField(help_text="Like `B7`.")
    number = shot_number("The game's `turn.number`. It makes the shot safe to retry.")


class SquaresInput(Input):
    def validate_squares(self, squares: list[str]) -> list[str]:
        for square in squares:
            if squares.count(square) > 1:
                raise serializers.ValidationError(f"{square} is here twice. Name it once.", "repeated")
        return squares


class SalvoInput(SquaresInput):
    squares = serializers.ListField(
        child=SquareField(),
        max_length=MOST_SHIPS,
        help_text="As many different squares as the game's `turn.shots`.",
        error_messages={"max_length": f"No salvo has more than {MOST_SHIPS} squares.", "not_a_list": A_LIST},
    )
    number = shot_number(
        "The game's `turn.number`, which the first shot gets. It makes the salvo safe to retry."
    )


class PlanInput(SquaresInput):
    squares = serializers.ListField(
        child=SquareField(),
        max_length=MAX_PLAN,
        help_text="In the order to fire at them. An empty list clears the plan.",
        error_messages={"max_length": f"Plan at most {MAX_PLAN} shots.", "not_a_list": A_LIST},
    )


class SalvoFired(TypedDict):
    shots: list[Shot]
    game: GameJson


class Fired(TypedDict):
    shot: Shot
    game: GameJson


class OneGame(GameRoute):
    @Operation("get_game", Open.TO_ANYONE, {200: GameJson}, query=WaitQuery, errors=["missing_scope"])
    def get(self, request: Request, game_id: str) -> HttpResponse:
        """Read a game, as you may see it.

        With `wait`, the reply is held until you have something to do (a fleet to declare ready, or the
        turn), or the game is over.
        """
        game = self.game()
        if self.query["wait"] and not presenters.needs_viewer(game, self.viewer):
            onlooker = game.seat_of(self.viewer) is None
            self.hold(log.game_topic(game_id), game.last_event, seconds=self.query["wait"], onlooker=onlooker)
        return self.show(game)


class MoveRoute(GameRoute):
    """Only what can be done again and again is limited. Each kind of move in a game has its own count."""

    @property
    def mover(self) -> Bearer:
        assert self.bearer is not None, "every move needs a token"
        return self.bearer

    def limit(self, name: str) -> None:
        charge(name, self.me.account_id, self.kwargs["game_id"], type(self).__name__)

    def count(self, moved: actions.Moved, *, secret: bool = False) -> None:
        self.exchange.advanced_a_game = moved.announced
        self.exchange.unhurried = moved.game.state.setup.timers is None or moved.game.state.slow
        self.exchange.bulk = bool(moved.game.tournament_id) and self.me.kind == Kind.BOT
        if not (moved.announced or secret):
            self.limit("repeats")

    def game_after(self, moved: actions.Moved, *, secret: bool = False) -> GameJson:
        self.count(moved, secret=secret)
        return presenters.game_detail(moved.game, self.viewer)


class Fleet(MoveRoute):
    @Operation(
        "place_fleet",
        Scope.PLAY,
        {200: GameJson},
        body=FleetInput,
        errors=[*PLACING_ERRORS, "invalid_square", "illegal_fleet"],
        lane="moves",
    )
    def put(self, request: Request, game_id: str) -> HttpResponse:
        """Replace your whole layout.

        An illegal one is refused and the last one stays: `errors[].code` is `overlap`, `touching`,
        `off_board` or `wrong_ships`.
        """
        ships, ready = placements(self.body["ships"]), self.body["ready"]
        if not ready:
            self.limit("shuffles")
        moved = actions.place_fleet(game_id, self.mover, ships, ready=ready)
        return reply(self.game_after(moved, secret=not ready))


class Shuffle(MoveRoute):
    @Operation("shuffle_fleet", Scope.PLAY, {200: GameJson}, errors=PLACING_ERRORS, lane="moves")
    def post(self, request: Request, game_id: str) -> HttpResponse:
        """Get a new random layout."""
        self.limit("shuffles")
        return reply(self.game_after(actions.shuffle(game_id, self.mover), secret=True))


class Ready(MoveRoute):
    @Operation(
        "declare_ready",
        Scope.PLAY,
        {200: GameJson},
        errors=["not_a_player", "game_over", "paused", "wrong_phase"],
        lane="moves",
    )
    def post(self, request: Request, game_id: str) -> HttpResponse:
        """Declare ready with the layout that you have."""
        return reply(self.game_after(actions.declare_ready(game_id, self.mover)))


class FiringRoute(MoveRoute):
    def answer(self, fired: actions.Moved, shots: dict[str, object]) -> HttpResponse:
        status = 201 if fired.announced else 200
        if preference(self.request._request, "return") != "minimal":
            return reply({**shots, "game": self.game_after(fired)}, status)
        self.count(fired)
        self.headers["Preference-Applied"] = "return=minimal"
        return reply(shots, status)


class Shots(FiringRoute):
    @Operation(
        "fire",
        Scope.PLAY,
        {201: Fired, 200: Fired},
        body=ShotInput,
        errors=[*FIRING_ERRORS, "salvo_required"],
        lane="moves",
        may_draft=True,
    )
    def post(self, request: Request, game_id: str) -> HttpResponse:
        """Fire a shot.

        The reply is sent once the shot is stored. A shot sent with its `number` happens once: a repeat
        answers 200 with the same `shot`, even after the game has ended, and any other number than the
        current one is `stale_shot`.

        With `Prefer: return=minimal` the reply has `shot` alone, and no `game`. It costs less, and is all
        that a client needs if it follows the game's events.
        """
        fired = actions.fire(game_id, self.mover, self.body["square"], self.body.get("number"))
        return self.answer(fired, {"shot": fired.shots[0]})

    @Operation(
        "list_shots", Open.TO_ANYONE, {200: PageOf(Shot)}, query=ShortListQuery, errors=["missing_scope"]
    )
    def get(self, request: Request, game_id: str) -> HttpResponse:
        """List every shot so far, in order."""
        return short_list(request, self.query, log.shots(self.game().id))


class Salvos(FiringRoute):
    @Operation(
        "fire_salvo",
        Scope.PLAY,
        {201: SalvoFired, 200: SalvoFired},
        body=SalvoInput,
        errors=[*FIRING_ERRORS, "not_salvo"],
        lane="moves",
        may_draft=True,
    )
    def post(self, request: Request, game_id: str) -> HttpResponse:
        """Fire a whole turn, in a game whose rules have `together`.

        Every square is fired at, in order, or none is. Each is an ordinary shot in the log. A salvo sent
        with its `number` happens once: a repeat answers 200 with the same `shots`.

        With `Prefer: return=minimal` the reply has `shots` alone.
        """
        fired = actions.fire_salvo(game_id, self.mover, self.body["squares"], self.body.get("number"))
        return self.answer(fired, {"shots": fired.shots})


class Plan(MoveRoute):
    @Operation(
        "set_plan",
        Scope.PLAY,
        {200: GameJson},
        body=PlanInput,
        errors=[
            "not_a_player",
            "invalid_square",
            "not_slow",
            "game_over",
            "paused",
            "wrong_phase",
            "already_fired",
        ],
    )
    def put(self, request: Request, game_id: str) -> HttpResponse:
        """Replace your plan in a slow game.

        Whenever it is your turn, which may be at once, its next square is fired at for you. A hit clears
        the rest. A salvo takes as many squares as it has shots, and a plan with too few is dropped.
        Only you can see it. Sent again after its first shot, it is refused as `already_fired`.
        """
        moved = actions.plan(game_id, self.mover, self.body["squares"])
        return reply(self.game_after(moved))


class Leave(MoveRoute):
    @Operation("leave_game", Scope.PLAY, {200: GameJson}, errors=["not_a_player"], lane="moves")
    def post(self, request: Request, game_id: str) -> HttpResponse:
        """Leave: forfeit the game, or close a table that has not filled."""
        return reply(self.game_after(actions.leave(game_id, self.mover)))
