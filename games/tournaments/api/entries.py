"""Entering a tournament, sitting out, withdrawing and coming back."""

from django.http import HttpResponse
from rest_framework import serializers
from rest_framework.request import Request

from core.api.callers import Scope
from core.api.inputs import Input, Text
from core.api.routes import Operation
from games.models.tournaments import Role
from games.tournaments.actions import entries
from games.tournaments.api.base import ORGANISER_ERRORS, TournamentRoute
from games.tournaments.history import Actor
from games.tournaments.presenters import TournamentJson

# A whole club.
MOST_ENTERED_AT_ONCE = 500


class WithdrawalInput(Input):
    username = Text(required=False, max_length=150, help_text="For the organiser: the entrant to remove.")


class EntrantInput(Input):
    username = Text(
        required=False, max_length=150, help_text="For the organiser: the entrant, if not yourself."
    )


class ReinstatementInput(Input):
    username = Text(max_length=150, help_text="The entrant who was removed.")


class MembersToEnterInput(Input):
    usernames = serializers.ListField(
        child=Text(max_length=150),
        allow_empty=False,
        max_length=MOST_ENTERED_AT_ONCE,
        help_text="Of managed members of the tournament's club.",
    )


class Entrants(TournamentRoute):
    @Operation(
        "enter_members",
        Scope.PLAY,
        {200: TournamentJson},
        body=MembersToEnterInput,
        errors=["not_leader", "not_managed", "wrong_kind", "entry_refused", "tournament_full", "wrong_phase"],
    )
    def post(self, request: Request, tournament_id: str) -> HttpResponse:
        """Enter managed members in a tournament of a club that you lead: all of them, or none.

        Those who are in it already stay as they are. Any other member joins by themselves.
        """
        entries.enter_members(tournament_id, self.organiser, self.body["usernames"])
        return self.show(tournament_id)


class JoinTournament(TournamentRoute):
    @Operation(
        "join_tournament",
        Scope.PLAY,
        {200: TournamentJson},
        body=EntrantInput,
        errors=["account_required", "wrong_kind", "entry_refused", "tournament_full", *ORGANISER_ERRORS],
    )
    def post(self, request: Request, tournament_id: str) -> HttpResponse:
        """Enter a tournament, or come back after sitting out or withdrawing.

        A Swiss or an arena takes entries until it ends, and a round robin until its second round. Entering
        again changes nothing. Each of your games sends `game_started` to your account's log.

        With `username`, an organiser brings back someone who missed a game, or whom an organiser sat out.
        """
        if other := self.someone_else():
            entries.bring_back(tournament_id, self.organiser, other)
        else:
            entries.join(tournament_id, self.me.account_id)
        return self.show(tournament_id)


class SitOut(TournamentRoute):
    @Operation("sit_out", Scope.PLAY, {200: TournamentJson}, body=EntrantInput, errors=ORGANISER_ERRORS)
    def post(self, request: Request, tournament_id: str) -> HttpResponse:
        """Get no more games until you join again, and keep your place.

        A game in which you have moved is played out. A match that still needs games goes to your opponent.
        """
        other, own = self.someone_else(), self.me.account_id
        entries.sit_out(tournament_id, self.organiser if other else Actor(own, Role.ENTRANT), other or own)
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

        Live games are forfeited. Someone who withdrew can join again, and someone who was removed must be
        reinstated. For someone who is not in the tournament, it changes nothing.
        """
        if other := self.someone_else():
            entries.remove(tournament_id, self.organiser, other)
        else:
            entries.withdraw(tournament_id, self.me.account_id)
        return self.show(tournament_id)


class Reinstate(TournamentRoute):
    @Operation(
        "reinstate_entrant",
        Scope.PLAY,
        {200: TournamentJson},
        body=ReinstatementInput,
        errors=["wrong_kind", "tournament_full", *ORGANISER_ERRORS],
    )
    def post(self, request: Request, tournament_id: str) -> HttpResponse:
        """Undo a removal.

        If it cost them a game or the match of the current round, that is played after all.
        """
        entries.reinstate(tournament_id, self.organiser, self.named_in("username"))
        return self.show(tournament_id)
