"""Making, finding and editing tournaments."""

from dataclasses import replace
from functools import cache
from typing import Any
from unicodedata import category
from zoneinfo import available_timezones

from django.http import HttpResponse
from rest_framework.fields import empty
from rest_framework.request import Request

from accounts.models import Kind
from accounts.privacy import Viewer
from core.api.callers import Open, Scope
from core.api.inputs import Choice, Flag, Line, Moment, Text, WholeNumber, fold
from core.api.routes import Operation
from core.problems import bad_field
from core.shapes import PageOf
from games.lobby import idempotency
from games.lobby.api.tables import OptionsInput, chosen_options, require_two_players
from games.models import Visibility
from games.models.tournaments import MAX_DESCRIPTION_LENGTH, MAX_NAME_LENGTH, NextRound, Repeat
from games.play.api.rules import ChoiceOfRules, chosen_ruleset
from games.tournaments import queries
from games.tournaments.actions import settings
from games.tournaments.actions.settings import ANY_KIND, MAX_GAMES_A_MATCH_OF_PEOPLE, TournamentRequest
from games.tournaments.api.base import ORGANISER_ERRORS, TournamentRoute, TournamentsQuery
from games.tournaments.presenters import TournamentJson
from games.tournaments.rules.matches import Format

MAX_GAMES_A_MATCH = 1000
MAX_ROUNDS = 50
MAX_MINUTES = 12 * 60


class Paragraphs(Text):
    """Text that others will read, with its line ends."""

    default_error_messages = {"control_character": "Leave out the control characters."}

    def to_internal_value(self, data: Any) -> str:
        lines = [" ".join(line.split()) for line in super().to_internal_value(data).splitlines()]
        if any(category(character) == "Cc" for character in "".join(lines)):
            self.fail("control_character")
        return "\n".join(lines)


class TimeZone(Text):
    default_error_messages = {
        "unknown_zone": "Name a time zone by its city, like Europe/London, or give UTC."
    }

    def to_internal_value(self, data: Any) -> str:
        return _time_zones().get(fold(super().to_internal_value(data))) or self.fail("unknown_zone")


@cache
def _time_zones() -> dict[str, str]:
    return {fold(name): name for name in available_timezones() - {"localtime", "Factory"}}


class TournamentInput(ChoiceOfRules):
    name = Line(max_length=MAX_NAME_LENGTH)
    description = Paragraphs(
        max_length=MAX_DESCRIPTION_LENGTH, required=False, allow_blank=True, help_text="Plain text."
    )
    format = Choice(
        list(Format), {"roundrobin": Format.ROUND_ROBIN, "knock_out": Format.KNOCKOUT}, grows=True
    )
    options = OptionsInput(
        required=False,
        help_text="As for a table of two players. `first_shot` is for a match's first game, where `host` is "
        "the better seed. From then on it alternates.",
    )
    kind = Choice(
        [Kind.HUMAN.value, Kind.BOT.value, ANY_KIND], grows=True, default=ANY_KIND, help_text="Who may enter."
    )
    games_per_match = WholeNumber(
        min_value=1,
        max_value=MAX_GAMES_A_MATCH,
        default=1,
        help_text=f"At most {MAX_GAMES_A_MATCH_OF_PEOPLE} if `kind` is `human`.",
    )
    games_at_once = WholeNumber(
        min_value=1,
        max_value=MAX_GAMES_A_MATCH,
        default=1,
        help_text="The most that are live in a match of two bots. A person has one at a time.",
    )
    rounds = WholeNumber(
        min_value=1,
        max_value=MAX_ROUNDS,
        required=False,
        allow_null=True,
        help_text="For a Swiss. By default as many as a knockout would have.",
    )
    next_round = Choice(
        NextRound.values,
        {"auto": NextRound.AUTOMATIC.value},
        grows=True,
        default=NextRound.AUTOMATIC.value,
        help_text="With `manual`, each round after the first waits for the organiser.",
    )
    minutes = WholeNumber(
        min_value=1, max_value=MAX_MINUTES, required=False, allow_null=True, help_text="An arena needs it."
    )
    max_players = WholeNumber(
        min_value=2, required=False, allow_null=True, help_text="By default as many as the limits allow."
    )
    starts_at = Moment(
        required=False, allow_null=True, help_text="With its offset. It then starts by itself."
    )
    repeat = Choice(
        Repeat.values,
        grows=True,
        required=False,
        allow_null=True,
        help_text="As it starts, the next is made. It needs `starts_at` and `time_zone`.",
    )
    time_zone = TimeZone(required=False, allow_null=True, max_length=64, help_text="Like `Europe/London`.")
    visibility = Choice(
        Visibility.values,
        required=False,
        help_text="A `private` one is in no public list. Whoever has its id can enter it, and watch. "
        "By default it is `public`, unless it is a club's.",
    )
    club = Text(
        source="club_id",
        required=False,
        allow_null=True,
        max_length=64,
        help_text="The id of a club that you lead. Only its members can then see it and enter it.",
    )
    rated = Flag(default=False, help_text="For staff alone.")


class TournamentChangesInput(TournamentInput):
    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields()
        for field in fields.values():
            field.required, field.default = False, empty
        return fields

    def to_internal_value(self, data: Any) -> Any:
        values = super().to_internal_value(data)
        cleared = [self.fields[name] for name in data if data[name] is None]
        return values | {field.source: None for field in cleared if field.allow_null}


def _tournament_request(body: dict[str, Any]) -> TournamentRequest:
    ruleset = chosen_ruleset(body)
    options = chosen_options(body, ruleset.rules, ruleset.against_player)
    require_two_players(options)
    rules = ruleset.rules
    body = {"visibility": (Visibility.PRIVATE if body.get("club_id") else Visibility.PUBLIC).value, **body}
    return TournamentRequest(**{**body, "ruleset": rules.name, "rules": rules, "options": options})


def revised(present: TournamentRequest, changes: dict[str, Any]) -> TournamentRequest:
    """From what `TournamentChangesInput` has read. What the old rules or format alone had goes with them."""
    rules, options = present.rules, present.options
    if "rules" in changes or changes.get("ruleset", present.ruleset) != present.ruleset:
        ruleset = chosen_ruleset({"ruleset": present.ruleset, **changes}, present.rules)
        if ruleset.rules != rules:
            rules, options = ruleset.rules, replace(options, after_hit=ruleset.against_player.after_hit)
    options = chosen_options(changes, rules, options)
    require_two_players(options)
    if changes.get("format", present.format) != present.format:
        present = replace(present, rounds=None, minutes=None)
        if changes["format"] is Format.ARENA:
            present = replace(present, games_per_match=1, next_round=NextRound.AUTOMATIC.value)
    return replace(present, **{**changes, "ruleset": rules.name, "rules": rules, "options": options})


class ListedTournamentsQuery(TournamentsQuery):
    club = Text(required=False, max_length=64, help_text="The id of a club of yours: list its own instead.")


class Tournaments(TournamentRoute):
    @Operation(
        "create_tournament",
        Scope.PLAY,
        {201: TournamentJson},
        body=TournamentInput,
        headers=[idempotency.key_header("tournament")],
        errors=["account_required", "staff_only", "too_many_tournaments", "idempotency_mismatch"],
        lane="new_games",
    )
    def post(self, request: Request) -> HttpResponse:
        """Make a tournament.

        You are its organiser. To play in it, join it too.
        """
        key = idempotency.key_of(request)
        return self.show(settings.create(self.me.account_id, _tournament_request(self.body), key), 201)

    @Operation(
        "list_tournaments",
        Open.TO_ANYONE,
        {200: PageOf(TournamentJson)},
        query=ListedTournamentsQuery,
        errors=["missing_scope"],
    )
    def get(self, request: Request) -> HttpResponse:
        """List public tournaments, or a club's, newest first."""
        if club_id := self.query.get("club"):
            if club_id not in Viewer(self.viewer).clubs:
                raise bad_field("club", "unknown_club", "You are in no open club with that id.")
            return self.list_tournaments(queries.tournaments().filter(club=club_id))
        return self.list_tournaments(queries.public_tournaments())


class MyTournaments(TournamentRoute):
    @Operation("list_my_tournaments", Scope.READ, {200: PageOf(TournamentJson)}, query=TournamentsQuery)
    def get(self, request: Request) -> HttpResponse:
        """List the tournaments that you organise or have entered, newest first."""
        return self.list_tournaments(queries.tournaments_of(self.me.account_id))


class OneTournament(TournamentRoute):
    @Operation("get_tournament", Open.TO_ANYONE, {200: TournamentJson}, errors=["missing_scope"])
    def get(self, request: Request, tournament_id: str) -> HttpResponse:
        """Read a tournament."""
        return self.show(tournament_id)

    @Operation(
        "edit_tournament",
        Scope.PLAY,
        {200: TournamentJson},
        body=TournamentChangesInput,
        errors=ORGANISER_ERRORS,
    )
    def patch(self, request: Request, tournament_id: str) -> HttpResponse:
        """Change the settings of your tournament.

        What is left out stays as it is, and null clears a setting that may be null. Before the start, any can
        change. After it, `name` and `description` can, and for the rounds to come `options.timer`, `rounds`
        and `next_round`, or an arena's `minutes`.
        """
        settings.edit(tournament_id, self.organiser, lambda present: revised(present, self.body))
        return self.show(tournament_id)
