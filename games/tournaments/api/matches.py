"""An organiser's corrections to one match."""

from django.http import HttpResponse
from rest_framework.request import Request

from core.api.callers import Scope
from core.api.inputs import Input, Line, Text
from core.api.replies import reply
from core.api.routes import Operation
from games.models.tournaments import MAX_REASON_LENGTH
from games.tournaments import queries
from games.tournaments.actions import matches
from games.tournaments.api.base import ORGANISER_ERRORS, TournamentRoute
from games.tournaments.presenters import MatchJson, present_matches


class ReplayInput(Input):
    reason = Line(max_length=MAX_REASON_LENGTH, help_text="The tournament's history shows it.")


class MatchResultInput(ReplayInput):
    winner = Text(
        allow_null=True, max_length=150, help_text="A username. Null makes it level, or in an arena nobody's."
    )


class MatchRoute(TournamentRoute):
    def show_match(self, tournament_id: str, match_id: str) -> HttpResponse:
        tournament = self.find(tournament_id)
        return reply(present_matches(tournament, [queries.match(tournament, match_id)], self.onlooker)[0])


class Replay(MatchRoute):
    @Operation("replay_match", Scope.PLAY, {200: MatchJson}, body=ReplayInput, errors=ORGANISER_ERRORS)
    def post(self, request: Request, tournament_id: str, match_id: str) -> HttpResponse:
        """Play a match of the current round again.

        Its games so far become void, and a player who missed it is brought back. A repeat with the same
        reason changes nothing, until a new game has ended.
        """
        matches.replay(tournament_id, self.organiser, match_id, self.body["reason"])
        return self.show_match(tournament_id, match_id)

    @Operation("undo_replay", Scope.PLAY, {200: MatchJson}, errors=ORGANISER_ERRORS)
    def delete(self, request: Request, tournament_id: str, match_id: str) -> HttpResponse:
        """Undo a match's latest replay.

        The games that had ended before it count again, and those since become void.
        """
        matches.undo_replay(tournament_id, self.organiser, match_id)
        return self.show_match(tournament_id, match_id)


class MatchResult(MatchRoute):
    @Operation(
        "set_match_result", Scope.PLAY, {200: MatchJson}, body=MatchResultInput, errors=ORGANISER_ERRORS
    )
    def post(self, request: Request, tournament_id: str, match_id: str) -> HttpResponse:
        """Set the result of a match of the current round.

        It gives the match's points, and no game's win. Live games of the match are aborted.
        """
        winner = self.body["winner"] and self.named_in("winner")
        matches.set_result(tournament_id, self.organiser, match_id, winner, self.body["reason"])
        return self.show_match(tournament_id, match_id)

    @Operation("undo_match_result", Scope.PLAY, {200: MatchJson}, errors=ORGANISER_ERRORS)
    def delete(self, request: Request, tournament_id: str, match_id: str) -> HttpResponse:
        """Take back a result that was set, so that the match's games decide it."""
        matches.undo_result(tournament_id, self.organiser, match_id)
        return self.show_match(tournament_id, match_id)
