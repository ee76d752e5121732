"""Finding, opening and joining tables."""

from dataclasses import replace
from typing import Any

from django.http import HttpResponse
from rest_framework.request import Request

from accounts.models import Block
from core.api.callers import Open, Scope
from core.api.inputs import Choice, Input, Line, Text
from core.api.replies import reply
from core.api.routes import Operation
from core.problems import bad_field
from core.shapes import PageOf
from games.engine.rules import OPTIONS, AfterHit, Options, Rules, Timer
from games.engine.state import Status
from games.lobby import actions, idempotency
from games.lobby.api.lists import GameListRoute, PublicGamesQuery, game_filter
from games.lobby.queries import public_games
from games.models import Game, Visibility
from games.models.games import MAX_DECLINE_REASON
from games.play.api.base import GameRoute
from games.play.api.rules import ChoiceOfRules, chosen_ruleset
from games.play.presenters import GameJson, GameSummary, game_detail


class OptionsInput(Input):
    def get_fields(self) -> dict[str, Any]:
        return {
            name: Choice(list(choices), grows=True, required=False, allow_null=may_be_null, help_text=about)
            for name, (choices, about, may_be_null) in OPTIONS.items()
        }


class TableInput(ChoiceOfRules):
    opponent = Choice(
        ["computer", "player"], required=False, help_text="`computer`, unless there is an `invite`."
    )
    invite = Text(required=False, allow_null=True, max_length=150, help_text="The one account that may join.")
    options = OptionsInput(required=False, help_text="`GET /rulesets` has the defaults.")
    visibility = Choice(
        Visibility.values,
        default=Visibility.PUBLIC.value,
        help_text="A `private` game's id is its invitation. Once it is full, only its players see it.",
    )


class DeclineInput(Input):
    reason = Line(
        required=False, allow_blank=True, max_length=MAX_DECLINE_REASON, help_text="The challenger sees it."
    )


def _game_request(body: dict[str, Any]) -> actions.GameRequest:
    ruleset, invite = chosen_ruleset(body), body.get("invite")
    against_computer = body.get("opponent", "player" if invite else "computer") == "computer"
    defaults = ruleset.against_computer if against_computer else ruleset.against_player
    options = chosen_options(body, ruleset.rules, defaults)
    if against_computer and invite:
        raise bad_field(
            "invite", "conflict", "A game against the computer has no invite. Leave one of them out."
        )
    if not against_computer:
        require_two_players(options)
    return actions.GameRequest(ruleset.rules, options, body["visibility"], invite)


def chosen_options(body: dict[str, Any], rules: Rules, defaults: Options) -> Options:
    options = replace(defaults, **body.get("options", {}))
    if options.after_hit is AfterHit.FIRE_AGAIN and rules.shots != 1:
        raise bad_field("options.after_hit", "conflict", "`fire_again` needs rules with one shot in a turn.")
    return options


def require_two_players(options: Options) -> None:
    if options.computer:
        raise bad_field("options.computer", "conflict", "A game between two players has no computer.")
    if options.timer is Timer.OFF:
        raise bad_field("options.timer", "conflict", "The timer can be off only against the computer.")


class Games(GameListRoute):
    tag = "Tables"

    @Operation(
        "create_game",
        Scope.PLAY,
        {201: GameJson},
        body=TableInput,
        headers=[idempotency.key_header("game")],
        errors=["idempotency_mismatch", "too_many_games", "challenge_refused"],
        lane="new_games",
    )
    def post(self, request: Request) -> HttpResponse:
        """Open a table, challenge a player, or play the computer.

        You have seat 0. A table that nobody joins closes after 30 minutes, or a slow one after 7 days.
        A house bot accepts a live game at once.
        """
        key = idempotency.key_of(request)
        game = actions.open_table(self.me.account_id, _game_request(self.body), key, self.address)
        return reply(game_detail(game, self.viewer), 201)

    @Operation(
        "list_games",
        Open.TO_ANYONE,
        {200: PageOf(GameSummary)},
        query=PublicGamesQuery,
        errors=["missing_scope"],
    )
    def get(self, request: Request) -> HttpResponse:
        """List public games, newest first.

        `status=waiting` is the lobby, which leaves out challenges, and the tables of those you block.
        """
        rows = public_games(game_filter(self.query, self.reader))
        if self.viewer and self.query.get("status") == Status.WAITING:
            host = "seat0" if rows.model is Game else "account"
            rows = rows.exclude(**{f"{host}__in": Block.objects.filter(account=self.viewer).values("other")})
        return self.list_games(rows)


class Join(GameRoute):
    tag = "Tables"

    @Operation(
        "join_game",
        Scope.PLAY,
        {200: GameJson},
        errors=["not_invited", "game_over", "table_full", "too_many_games", "challenge_refused"],
        lane="new_games",
    )
    def post(self, request: Request, game_id: str) -> HttpResponse:
        """Take the free seat.

        Joining a game that you sit in changes nothing.
        """
        return self.show(actions.join(game_id, self.me.account_id))


class Decline(GameRoute):
    tag = "Tables"

    @Operation(
        "decline_game",
        Scope.PLAY,
        {200: GameJson},
        body=DeclineInput,
        errors=["not_invited", "game_over", "wrong_phase"],
    )
    def post(self, request: Request, game_id: str) -> HttpResponse:
        """Turn down a challenge."""
        return self.show(actions.decline(game_id, self.me.account_id, self.body.get("reason") or None))


class Rematch(GameRoute):
    tag = "Tables"

    @Operation(
        "rematch",
        Scope.PLAY,
        {200: GameJson},
        errors=["not_a_player", "wrong_phase", "game_over", "too_many_games", "challenge_refused"],
        lane="new_games",
    )
    def post(self, request: Request, game_id: str) -> HttpResponse:
        """Offer or accept a rematch.

        Gives the next game: the same rules and options, unranked, with two players' seats swapped. The first
        call makes it as a challenge and the other player's call joins it; the computer accepts at once.
        Later calls give the same game, unless it was aborted before it filled.
        """
        return self.show(actions.rematch(game_id, self.me.account_id, self.address))
