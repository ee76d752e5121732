"""Making, finding, entering, starting and cancelling tournaments."""

from dataclasses import replace
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from rest_framework.request import Request

from accounts.models import Kind
from core.api.callers import Open, Scope
from core.api.inputs import Choice, Flag, Input, Line, Moment, Text, WholeNumber
from core.api.paging import PageQuery, newest_first
from core.api.replies import reply
from core.api.routes import Operation, Route
from core.problems import bad_field
from core.shapes import PageOf
from games.lobby import idempotency
from games.lobby.api.tables import OptionsInput, chosen_options, require_two_players
from games.models import Stage, Tournament, Visibility
from games.models.tournaments import MAX_NAME_LENGTH
from games.play.api.rules import ChoiceOfRules, chosen_ruleset
from games.tournaments import actions, queries
from games.tournaments.actions import ANY_KIND, TournamentRequest
from games.tournaments.presenters import TournamentJson, present_tournaments
from games.tournaments.rules.matches import Format

MAX_GAMES_A_MATCH = 1000
MAX_GAMES_A_MATCH_OF_PEOPLE = 25
MAX_ROUNDS = 50


class TournamentInput(ChoiceOfRules):
    name = Line(max_length=MAX_NAME_LENGTH)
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
    max_players = WholeNumber(
        min_value=2, required=False, help_text="By default as many as the limits allow."
    )
    starts_at = Moment(
        required=False, allow_null=True, help_text="With its offset. It then starts by itself."
    )
    visibility = Choice(
        Visibility.values,
        default=Visibility.PUBLIC.value,
        help_text="A `private` one is in no public list. Whoever has its id can enter it, and watch.",
    )
    rated = Flag(default=False, help_text="For staff alone.")


class WithdrawalInput(Input):
    username = Text(required=False, max_length=150, help_text="For the organiser: the entrant to remove.")


class TournamentsQuery(PageQuery):
    status = Choice(Stage.values, required=False)


def _tournament_request(body: dict[str, Any]) -> TournamentRequest:
    ruleset = chosen_ruleset(body)
    options = chosen_options(body, ruleset.rules, ruleset.against_player)
    require_two_players(options)
    rules = ruleset.rules
    requested = TournamentRequest(**{**body, "ruleset": rules.name, "rules": rules, "options": options})
    if requested.rounds and requested.format is not Format.SWISS:
        raise bad_field("rounds", "conflict", "Only a Swiss takes this. Leave it out.")
    if requested.kind != Kind.HUMAN:
        return requested
    if requested.games_per_match > MAX_GAMES_A_MATCH_OF_PEOPLE:
        most = MAX_GAMES_A_MATCH_OF_PEOPLE
        raise bad_field("games_per_match", "max_value", f"People play at most {most} games a match.")
    return replace(requested, games_at_once=1)


class TournamentRoute(Route):
    tag = "Tournaments"

    def show(self, tournament_id: str, status: int = 200) -> HttpResponse:
        return reply(present_tournaments([queries.tournament(tournament_id)], self.viewer)[0], status)

    def list_tournaments(self, rows: QuerySet[Tournament]) -> HttpResponse:
        viewer, status = self.viewer, self.query.get("status")
        rows = rows.filter(status=status) if status else rows
        return newest_first(self.request, self.query, rows, lambda found: present_tournaments(found, viewer))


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
        return self.show(actions.create(self.me.account_id, _tournament_request(self.body), key), 201)

    @Operation(
        "list_tournaments",
        Open.TO_ANYONE,
        {200: PageOf(TournamentJson)},
        query=TournamentsQuery,
        errors=["missing_scope"],
    )
    def get(self, request: Request) -> HttpResponse:
        """List public tournaments, newest first."""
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


class JoinTournament(TournamentRoute):
    @Operation(
        "join_tournament",
        Scope.PLAY,
        {200: TournamentJson},
        errors=["account_required", "wrong_kind", "entry_refused", "wrong_phase", "tournament_full"],
    )
    def post(self, request: Request, tournament_id: str) -> HttpResponse:
        """Enter a tournament that is open.

        Entering again changes nothing. Each of your games sends `game_started` to your account's log.
        """
        actions.join(tournament_id, self.me.account_id)
        return self.show(tournament_id)


class Withdraw(TournamentRoute):
    @Operation(
        "withdraw_from_tournament",
        Scope.PLAY,
        {200: TournamentJson},
        body=WithdrawalInput,
        errors=["not_organiser", "staff_only"],
    )
    def post(self, request: Request, tournament_id: str) -> HttpResponse:
        """Withdraw, or as the organiser remove an entrant.

        After the start it is for good, and live games are forfeited. Someone who was removed cannot enter
        again. For someone who is not in the tournament, it changes nothing.
        """
        actions.withdraw(tournament_id, self.me.account_id, self.body.get("username"))
        return self.show(tournament_id)


class Start(TournamentRoute):
    @Operation(
        "start_tournament",
        Scope.PLAY,
        {200: TournamentJson},
        errors=["not_organiser", "staff_only", "wrong_phase", "too_few_entrants"],
        lane="new_games",
    )
    def post(self, request: Request, tournament_id: str) -> HttpResponse:
        """Start your tournament.

        Entries close, and the rounds go on by themselves. Starting it again changes nothing. A rated one
        starts at its `starts_at`, and only staff who do not play in it can start it sooner.
        """
        actions.start(tournament_id, self.me.account_id)
        return self.show(tournament_id)


class Cancel(TournamentRoute):
    @Operation(
        "cancel_tournament",
        Scope.PLAY,
        {200: TournamentJson},
        errors=["not_organiser", "staff_only", "wrong_phase"],
    )
    def post(self, request: Request, tournament_id: str) -> HttpResponse:
        """Cancel your tournament.

        Its live games are aborted, and the results so far are kept. Cancelling it again changes nothing.
        """
        actions.cancel(tournament_id, self.me.account_id)
        return self.show(tournament_id)
