"""Clubs themselves."""

from typing import Any

from django.http import HttpResponse
from rest_framework import serializers
from rest_framework.request import Request

from accounts.models import Club
from accounts.privacy import Viewer
from core.api.callers import Open, Scope
from core.api.inputs import Choice, Input, Line, Text
from core.api.paging import PageQuery, newest_first
from core.api.replies import no_content, reply
from core.api.routes import Operation, Route
from core.shapes import PageOf
from games.clubs import authority, queries
from games.clubs.actions import clubs as actions
from games.clubs.api.fields import Name
from games.clubs.presenters import ClubJson, present_clubs
from games.lobby import idempotency
from games.models import Visibility

MAX_DESCRIPTION = 500


class ClubChangesInput(Input):
    name = Name(required=False)
    description = Line(required=False, allow_blank=True, max_length=MAX_DESCRIPTION)
    visibility = Choice(
        Visibility.values,
        required=False,
        help_text="A `public` club is listed, and anyone can join it, unless it has managed members. "
        "A new club is `private` unless said.",
    )

    def validate(self, body: dict[str, Any]) -> dict[str, Any]:
        if "visibility" in body:
            body["public"] = body.pop("visibility") == Visibility.PUBLIC
        return body


class ClubInput(ClubChangesInput):
    name = Name()


class JoinClubInput(Input):
    code = Text(
        required=False, allow_blank=True, max_length=300, help_text="Case, spaces and dashes do not matter."
    )


class MyClubsQuery(PageQuery):
    closed = serializers.BooleanField(default=False, help_text="`true` lists the closed clubs that you led.")


class ClubRoute(Route):
    tag = "Clubs"

    def present(self, clubs: list[Club]) -> list[ClubJson]:
        """A token that can only read must not let its holder join."""
        viewer_id = self.caller.account_id if self.caller else None
        return present_clubs(clubs, viewer_id, with_code=bool(self.caller and self.caller.may(Scope.PLAY)))

    def show(self, club: Club, status: int = 200) -> HttpResponse:
        return reply(self.present([club])[0], status)


class Clubs(ClubRoute):
    @Operation(
        "create_club",
        Scope.PLAY,
        {201: ClubJson},
        body=ClubInput,
        headers=[idempotency.key_header("club")],
        errors=["account_required", "too_many_clubs", "idempotency_mismatch"],
    )
    def post(self, request: Request) -> HttpResponse:
        """Make a club, with you as its leader."""
        return self.show(actions.create(self.me.account_id, self.body, idempotency.key_of(request)), 201)

    @Operation(
        "list_clubs", Open.TO_ANYONE, {200: PageOf(ClubJson)}, query=PageQuery, errors=["missing_scope"]
    )
    def get(self, request: Request) -> HttpResponse:
        """List the public clubs, newest first."""
        if self.caller:
            self.require(Scope.READ)
        return newest_first(request, self.query, queries.public_clubs(), self.present)


class MyClubs(ClubRoute):
    @Operation("list_my_clubs", Scope.READ, {200: PageOf(ClubJson)}, query=MyClubsQuery)
    def get(self, request: Request) -> HttpResponse:
        """List your clubs, newest first."""
        clubs = queries.clubs_of(self.me.account_id, closed=self.query["closed"])
        return newest_first(request, self.query, clubs, self.present)


class OneClub(ClubRoute):
    @Operation("get_club", Open.TO_ANYONE, {200: ClubJson}, errors=["missing_scope"])
    def get(self, request: Request, club_id: str) -> HttpResponse:
        """Read a public club, or one of yours."""
        return self.show(authority.visible_club(club_id, Viewer(self.viewer), even_closed=True))

    @Operation("update_club", Scope.ACCOUNT, {200: ClubJson}, body=ClubChangesInput, errors=["not_leader"])
    def patch(self, request: Request, club_id: str) -> HttpResponse:
        """Change a club that you lead.

        A field that is left out keeps its value.
        """
        return self.show(actions.change(club_id, self.me.account_id, self.body))

    @Operation("close_club", Scope.ACCOUNT, {204: None}, errors=["not_leader"])
    def delete(self, request: Request, club_id: str) -> HttpResponse:
        """Close a club that you lead.

        Its managed members are signed out, and its unfinished tournaments are cancelled. It can be restored
        for 30 days. Then it is erased, and the accounts that it manages are deleted.
        """
        actions.close(club_id, self.me.account_id)
        return no_content()


class RestoreClub(ClubRoute):
    @Operation(
        "restore_club", Scope.ACCOUNT, {200: ClubJson}, errors=["not_leader", "staff_only", "too_many_clubs"]
    )
    def post(self, request: Request, club_id: str) -> HttpResponse:
        """Reopen a closed club, with its members and their codes."""
        return self.show(actions.restore(club_id, self.me.account_id))


class ClubCode(ClubRoute):
    @Operation("replace_club_code", Scope.ACCOUNT, {200: ClubJson}, errors=["not_leader"])
    def post(self, request: Request, club_id: str) -> HttpResponse:
        """Replace the code for joining. Those who have joined stay."""
        return self.show(actions.replace_code(club_id, self.me.account_id))


class JoinClub(ClubRoute):
    @Operation(
        "join_club",
        Scope.PLAY,
        {200: ClubJson},
        body=JoinClubInput,
        errors=["account_required", "club_code_required", "club_full", "too_many_clubs"],
    )
    def post(self, request: Request, club_id: str) -> HttpResponse:
        """Join a club.

        It takes the club's `code` if the club `needs_code`, or if a leader has removed you in the last
        30 days. Joining a club that you are in changes nothing.
        """
        return self.show(actions.join(club_id, self.me.account_id, self.body.get("code", "")))


class LeaveClub(ClubRoute):
    @Operation("leave_club", Scope.PLAY, {204: None}, errors=["account_required", "last_leader"])
    def post(self, request: Request, club_id: str) -> HttpResponse:
        """Leave a club, and its unfinished tournaments."""
        actions.leave(club_id, self.me.account_id)
        return no_content()
