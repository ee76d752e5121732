"""What an organiser does to a whole tournament."""

from django.http import HttpResponse
from rest_framework.request import Request

from accounts.privacy import Viewer
from core.api.callers import Scope
from core.api.inputs import Flag, Input, Line, WholeNumber
from core.api.paging import ShortListQuery, short_list
from core.api.routes import Operation
from core.shapes import PageOf
from games.models.tournaments import MAX_REASON_LENGTH
from games.tournaments.actions import organisers, running
from games.tournaments.api.base import ORGANISER_ERRORS, TournamentRoute
from games.tournaments.attendance import Attendance, attendance
from games.tournaments.authority import require
from games.tournaments.presenters import TournamentJson

LAST_ROUND = 2**15


class PauseInput(Input):
    reason = Line(default="", allow_blank=True, max_length=MAX_REASON_LENGTH, help_text="The players see it.")


class ResumeInput(Input):
    replay_missed = Flag(
        default=False,
        help_text="Replay this round's games that ran out on the clock, and bring back who missed one.",
    )


class NextRoundInput(Input):
    round = WholeNumber(
        required=False,
        min_value=1,
        max_value=LAST_ROUND,
        help_text="The one to start. It makes a repeat exact.",
    )


class ReopenInput(Input):
    round = WholeNumber(
        required=False,
        min_value=1,
        max_value=LAST_ROUND,
        help_text="The one to go back to. By default, the latest.",
    )


class Start(TournamentRoute):
    @Operation(
        "start_tournament",
        Scope.PLAY,
        {200: TournamentJson},
        errors=[*ORGANISER_ERRORS, "too_few_entrants", "too_many_tournaments"],
        lane="new_games",
    )
    def post(self, request: Request, tournament_id: str) -> HttpResponse:
        """Start your tournament.

        Starting it again changes nothing. A rated one starts at its `starts_at`, and only staff who do not
        play in it can start it sooner.
        """
        running.start(tournament_id, self.organiser)
        return self.show(tournament_id)


class Cancel(TournamentRoute):
    @Operation("cancel_tournament", Scope.PLAY, {200: TournamentJson}, errors=ORGANISER_ERRORS)
    def post(self, request: Request, tournament_id: str) -> HttpResponse:
        """Cancel your tournament.

        Its live games are aborted, and the results so far are kept. Cancelling it again changes nothing.
        Cancelling the open tournament of a series stops the series.
        """
        running.cancel(tournament_id, self.organiser)
        return self.show(tournament_id)


class Pause(TournamentRoute):
    @Operation(
        "pause_tournament", Scope.PLAY, {200: TournamentJson}, body=PauseInput, errors=ORGANISER_ERRORS
    )
    def post(self, request: Request, tournament_id: str) -> HttpResponse:
        """Pause your tournament, and all its live games.

        No game starts, no timer runs and nobody is away, until you resume it or `pause.until` comes.
        """
        running.pause(tournament_id, self.organiser, self.body["reason"])
        return self.show(tournament_id)


class Resume(TournamentRoute):
    @Operation(
        "resume_tournament", Scope.PLAY, {200: TournamentJson}, body=ResumeInput, errors=ORGANISER_ERRORS
    )
    def post(self, request: Request, tournament_id: str) -> HttpResponse:
        """Resume your tournament.

        Each game goes on with at least the time that it had. If it is not paused, this changes nothing.
        """
        running.resume(tournament_id, self.organiser, replay_missed=self.body["replay_missed"])
        return self.show(tournament_id)


class NextRound(TournamentRoute):
    @Operation(
        "start_next_round",
        Scope.PLAY,
        {200: TournamentJson},
        body=NextRoundInput,
        errors=ORGANISER_ERRORS,
        lane="new_games",
    )
    def post(self, request: Request, tournament_id: str) -> HttpResponse:
        """Start the next round, if `next_round` is `manual`.

        Every match of this round must have ended. A repeat, before any game of the new round has, changes
        nothing.
        """
        running.next_round(tournament_id, self.organiser, self.body.get("round"))
        return self.show(tournament_id)


class Finish(TournamentRoute):
    @Operation("finish_tournament", Scope.PLAY, {200: TournamentJson}, errors=ORGANISER_ERRORS)
    def post(self, request: Request, tournament_id: str) -> HttpResponse:
        """Finish your tournament now, with the standings as they are.

        Live games do not count. An arena's are played out, and any other's are aborted.
        """
        running.finish(tournament_id, self.organiser)
        return self.show(tournament_id)


class Reopen(TournamentRoute):
    @Operation(
        "reopen_tournament",
        Scope.PLAY,
        {200: TournamentJson},
        body=ReopenInput,
        errors=[*ORGANISER_ERRORS, "too_many_tournaments"],
    )
    def post(self, request: Request, tournament_id: str) -> HttpResponse:
        """Undo the finish, or the start of a round.

        It is left paused in that round, so that you can correct it. Later rounds are taken back, which they
        can be until a game of theirs has been won.
        """
        running.reopen(tournament_id, self.organiser, self.body.get("round"))
        return self.show(tournament_id)


class CoOrganiser(TournamentRoute):
    @Operation(
        "add_organiser",
        Scope.PLAY,
        {200: TournamentJson},
        errors=["not_organiser", "wrong_phase", "entry_refused", "tournament_full"],
    )
    def put(self, request: Request, tournament_id: str, username: str) -> HttpResponse:
        """Add a co-organiser, who can do all that you can but choose more of them."""
        organisers.add(tournament_id, self.organiser, Viewer(self.me.account_id).named(username))
        return self.show(tournament_id)

    @Operation("remove_organiser", Scope.PLAY, {200: TournamentJson}, errors=["not_organiser", "wrong_phase"])
    def delete(self, request: Request, tournament_id: str, username: str) -> HttpResponse:
        """Take a co-organiser away, or step down as one."""
        organisers.remove(tournament_id, self.organiser, Viewer(self.me.account_id).named(username))
        return self.show(tournament_id)


class WhoIsHere(TournamentRoute):
    @Operation(
        "get_attendance",
        Scope.READ,
        {200: PageOf(Attendance)},
        query=ShortListQuery,
        errors=["not_organiser"],
    )
    def get(self, request: Request, tournament_id: str) -> HttpResponse:
        """List who is here in your tournament, and whom each live game is waiting for."""
        tournament = self.find(tournament_id)
        require(tournament, self.organiser, None)
        return short_list(request, self.query, attendance(tournament, self.onlooker))
