"""The routes under /sandbox."""

import secrets
from dataclasses import replace
from typing import Annotated, TypedDict

from django.db import transaction
from django.http import HttpResponse
from rest_framework import serializers
from rest_framework.request import Request

from core.api.callers import Open
from core.api.inputs import Choice, Input, WholeNumber
from core.api.paging import ShortListQuery, short_list
from core.api.replies import reply
from core.api.routes import Operation, Route
from core.ids import digest
from core.problems import bad_field
from core.shapes import Between, PageOf
from games.engine.rules import FirstShot
from games.engine.ships import ShipJson
from games.lobby.api.tables import OptionsInput, chosen_options, require_two_players
from games.play.api.rules import ChoiceOfRules, chosen_ruleset
from games.play.loading import no_such_game, read
from games.play.presenters import GameJson, game_detail
from games.sandbox import clocks, opponent, workers
from games.sandbox.faults import DEFAULT_SECONDS, Fault, WatchedToken, watched
from games.sandbox.scenarios import SCENARIOS
from games.sandbox.stage import OPPONENT, Stage
from games.sandbox.traffic import TrafficEntry

LONGEST_ADVANCE = 366 * 24 * 3600
LONGEST_FAULT = 120
MOST_TIMES = 1000
LARGEST_SEED = 2**53 - 1


class ScenarioJson(TypedDict):
    name: str
    description: str


class StagedGame(TypedDict):
    game: Annotated[str, "Its id."]
    seed: Annotated[int, "Send it again for the same fleets and shots."]
    tokens: Annotated[list[str], Between(2, 2), "By seat. Seat 0 is yours."]
    fleets: Annotated[list[list[ShipJson] | None], Between(2, 2), "By seat. Null before placing has begun."]


class PendingFault(TypedDict):
    fault: Fault
    times: int


class PendingFaults(TypedDict):
    pending: Annotated[
        list[PendingFault], "What its next moves will meet, in order. `unknown_field` is last."
    ]
    listening: Annotated[int, "How many sockets, streams and held requests the token had open."]


class TrafficPage(TypedDict):
    entries: list[TrafficEntry]
    pending: list[PendingFault]
    listening: int


class ScenarioInput(ChoiceOfRules):
    scenario = Choice(list(SCENARIOS), grows=True)
    seed = WholeNumber(min_value=-LARGEST_SEED, max_value=LARGEST_SEED, required=False)
    options = OptionsInput(required=False, help_text="As between two players, but `first_shot` is `host`.")
    opponent = Choice(
        ["manual", "automatic"], default="manual", help_text="Who plays seat 1: you, or the sandbox."
    )


class Seconds(serializers.FloatField):
    default_error_messages = {"invalid": "Send a number of seconds, without quotes."}

    def to_internal_value(self, data: object) -> float:
        if isinstance(data, bool) or not isinstance(data, int | float):
            self.fail("invalid")
        return float(data)


class AdvanceInput(Input):
    seconds = Seconds(min_value=0, max_value=LONGEST_ADVANCE)


class FaultInput(Input):
    fault = Choice(list(Fault))
    times = WholeNumber(min_value=0, max_value=MOST_TIMES, default=1, help_text="0 takes the fault back.")
    seconds = Seconds(
        min_value=0.1,
        max_value=LONGEST_FAULT,
        required=False,
        help_text="How long `slow` or `outage` lasts, or a refusal's `Retry-After`.",
    )


class TrafficQuery(Input):
    after = serializers.IntegerField(min_value=0, default=0, help_text="Give the entries above this number.")


class SandboxRoute(Route):
    tag = "Sandbox"

    @property
    def token(self) -> WatchedToken:
        return watched(digest(self.me.secret))


class Scenarios(SandboxRoute):
    @Operation("list_scenarios", Open.ALWAYS, {200: PageOf(ScenarioJson)}, query=ShortListQuery)
    def get(self, request: Request) -> HttpResponse:
        """List the scenarios."""
        listed = [ScenarioJson(name=name, description=make.__doc__ or "") for name, make in SCENARIOS.items()]
        return short_list(request, self.query, listed)


class StagedGames(SandboxRoute):
    @Operation("stage_game", Open.ALWAYS, {201: StagedGame}, body=ScenarioInput)
    def post(self, request: Request) -> HttpResponse:
        """Make a game in a scenario's state, between two new accounts."""
        ruleset = chosen_ruleset(self.body)
        options = chosen_options(
            self.body, ruleset.rules, replace(ruleset.against_player, first_shot=FirstShot.HOST)
        )
        require_two_players(options)
        seed = self.body.get("seed", secrets.randbelow(10**6))
        with transaction.atomic():
            stage = Stage(ruleset, options, seed)
            SCENARIOS[self.body["scenario"]](stage)
            game = stage.game
        for token in stage.tokens:
            watched(digest(token)).game_id = game.id
        if self.body["opponent"] == "automatic":
            opponent.AUTOMATIC[game.id] = stage.accounts[OPPONENT].id
            workers.look_at(game.id)
        fleets = [
            [ship.plain for ship in side.fleet] if side and side.fleet else None for side in game.state.sides
        ]
        return reply(StagedGame(game=game.id, seed=seed, tokens=stage.tokens, fleets=fleets), 201)


class StagedGameRoute(SandboxRoute):
    def show(self, game_id: str) -> HttpResponse:
        if (game := read(game_id)) is None:
            raise no_such_game()
        return reply(game_detail(game, self.reader))


class Peek(StagedGameRoute):
    @Operation("peek_at_game", Open.ALWAYS, {200: GameJson})
    def get(self, request: Request, game_id: str) -> HttpResponse:
        """Look at a game as your token sees it, or as a spectator would.

        Unlike `GET /games/{id}`, it meets no fault, is not in the traffic, and brings no away player back.
        """
        return self.show(game_id)


class Advance(StagedGameRoute):
    @Operation("advance_game", Open.ALWAYS, {200: GameJson}, body=AdvanceInput)
    def post(self, request: Request, game_id: str) -> HttpResponse:
        """Move a game's time on.

        When it answers, every timer that fell due has run. It works on any game of the sandbox.
        """
        clocks.advance(game_id, self.body["seconds"])
        return self.show(game_id)


class Faults(SandboxRoute):
    @Operation("cause_fault", Open.TO_ANY_TOKEN, {200: PendingFaults}, body=FaultInput)
    def post(self, request: Request) -> HttpResponse:
        """Cause a fault for the token that you send."""
        fault, token = Fault(self.body["fault"]), self.token
        if "seconds" in self.body and fault not in DEFAULT_SECONDS:
            raise bad_field("seconds", "conflict", f"`{fault}` has no length. Leave this out.")
        listening = len(token.open_lines)
        seconds = self.body.get("seconds", DEFAULT_SECONDS.get(fault, 0))
        token.cause(fault, self.body["times"], seconds, self.me.token_id)
        if fault in (Fault.CUT_STREAM, Fault.OUTAGE) and self.body["times"]:
            token.traffic.note("fault", fault=fault)
        return reply(PendingFaults(pending=_pending(token), listening=listening))


class TrafficLog(SandboxRoute):
    @Operation("get_traffic", Open.TO_ANY_TOKEN, {200: TrafficPage}, query=TrafficQuery)
    def get(self, request: Request) -> HttpResponse:
        """Read what the token that you send has asked for and been told, with advice on each refusal."""
        token = self.token
        entries = token.traffic.after(self.query["after"])
        return reply(TrafficPage(entries=entries, pending=_pending(token), listening=len(token.open_lines)))


def _pending(token: WatchedToken) -> list[PendingFault]:
    lasting = [PendingFault(fault=Fault.UNKNOWN_FIELD, times=1)] if token.adds_fields else []
    return [PendingFault(fault=each.fault, times=each.times) for each in token.pending] + lasting
