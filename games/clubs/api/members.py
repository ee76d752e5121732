"""What a leader does to a club's members."""

from typing import Any

from django.http import HttpResponse
from rest_framework import serializers
from rest_framework.request import Request

from accounts.models import Membership
from accounts.privacy import Viewer
from core.api.callers import Open, Scope
from core.api.inputs import Choice, Input, Text
from core.api.paging import ShortListQuery, short_list
from core.api.replies import no_content, reply
from core.api.routes import Operation
from core.shapes import PageOf
from core.spreadsheets import CSV, csv_reply
from games.clubs import authority, presenters, queries
from games.clubs.actions import members as actions
from games.clubs.api.fields import Name
from games.clubs.api.results import ResultsRoute
from games.clubs.presenters import CardJson, MemberJson, NewMembers
from games.lobby import idempotency

MANAGED_ONLY = ["not_leader", "not_managed"]


class NamesInput(Input):
    names = serializers.ListField(
        child=Name(),
        allow_empty=False,
        max_length=actions.MOST_AT_ONCE,
        help_text="One for each member, in any script. Two may be the same.",
        error_messages={
            "max_length": f"Send at most {actions.MOST_AT_ONCE} names at once.",
            "not_a_list": 'Send a list of names, like ["Zoë", "Li"].',
        },
    )
    invite_code = Text(
        required=False,
        allow_blank=True,
        max_length=300,
        help_text="Needed while `site.sign_ups` is `invite`. Each member takes one of its uses.",
    )


class MemberChangesInput(Input):
    name = Name(required=False, help_text="For a managed member.")
    club = Text(
        required=False, max_length=64, help_text="The id of another club that you lead, for a managed member."
    )
    role = Choice(presenters.ROLES, grows=True, required=False, help_text="A managed member cannot lead.")

    def validate(self, body: dict[str, Any]) -> dict[str, Any]:
        if "role" in body:
            body["leader"] = body.pop("role") == presenters.LEADER
        return body


class MembersQuery(ShortListQuery):
    removed = serializers.BooleanField(
        default=False, help_text="`true` lists those whom a leader can restore."
    )


class MemberRoute(ResultsRoute):
    def show_member(self, member: Membership) -> HttpResponse:
        return reply(presenters.present_members([member], for_leader=True)[0])


class Members(MemberRoute):
    @Operation(
        "add_members",
        Scope.ACCOUNT,
        {201: NewMembers},
        body=NamesInput,
        headers=[idempotency.key_header("members, with their codes")],
        errors=["not_leader", "club_full", "sign_ups_closed", "idempotency_mismatch"],
    )
    def post(self, request: Request, club_id: str) -> HttpResponse:
        """Make a managed account for each name: all of them, or none.

        Keep the codes, since they are not shown again. Each account counts as a sign-up.
        """
        key = idempotency.key_of(request)
        cards = actions.enrol(club_id, self.me.account_id, address=self.address, key=key, **self.body)
        return reply(NewMembers(members=[*map(presenters.present_card, cards)]), 201)

    @Operation(
        "list_members",
        Open.TO_ANYONE,
        {200: PageOf(MemberJson)},
        query=MembersQuery,
        errors=["missing_scope", "not_leader"],
    )
    def get(self, request: Request, club_id: str) -> HttpResponse:
        """List the members: leaders first, and then in the order that they came.

        Outsiders to a public club are not shown its managed members.
        """
        club, viewer = self.club_and_viewer(club_id)
        if self.query["removed"]:
            authority.led_club(club_id, viewer.account_id or "")
        members = queries.members_of(club, viewer, removed=self.query["removed"])
        shown = presenters.present_members(members, for_leader=authority.leads(club_id, viewer.account_id))
        return short_list(request, self.query, shown)


class MembersCsv(MemberRoute):
    @Operation("export_members", Scope.READ, {(200, CSV): str}, errors=["not_leader"])
    def get(self, request: Request, club_id: str) -> HttpResponse:
        """Download the members of a club that you lead, for a spreadsheet.

        A name that a spreadsheet would take for a formula gets a `'` before it.
        """
        self.count()
        club = authority.led_club(club_id, self.me.account_id)
        members = presenters.present_members(queries.members_of(club, Viewer(self.viewer)), for_leader=True)
        return csv_reply(presenters.members_as_csv(members), f"members-{club.id}.csv")


class OneMember(MemberRoute):
    @Operation(
        "update_member",
        Scope.ACCOUNT,
        {200: MemberJson},
        body=MemberChangesInput,
        errors=[*MANAGED_ONLY, "last_leader", "club_full"],
    )
    def patch(self, request: Request, club_id: str, username: str) -> HttpResponse:
        """Rename or move a managed member, or change who leads.

        A member who is moved keeps their games and their code, and leaves this club's tournaments.
        """
        return self.show_member(actions.change(club_id, self.me.account_id, username, self.body))

    @Operation("remove_member", Scope.ACCOUNT, {204: None}, errors=["not_leader", "last_leader"])
    def delete(self, request: Request, club_id: str, username: str) -> HttpResponse:
        """Remove a member from the club and its unfinished tournaments.

        They can be restored for 30 days. A managed account is signed out at once, and deleted after that.
        """
        actions.remove(club_id, self.me.account_id, username)
        return no_content()


class RestoreMember(MemberRoute):
    @Operation(
        "restore_member",
        Scope.ACCOUNT,
        {200: MemberJson},
        errors=["not_leader", "club_full", "too_many_clubs"],
    )
    def post(self, request: Request, club_id: str, username: str) -> HttpResponse:
        """Bring back a member who was removed. A managed member's code works again."""
        return self.show_member(actions.restore(club_id, self.me.account_id, username))


class MemberCode(MemberRoute):
    @Operation("replace_sign_in_code", Scope.ACCOUNT, {200: CardJson}, errors=MANAGED_ONLY)
    def post(self, request: Request, club_id: str, username: str) -> HttpResponse:
        """Make a new code for a managed member, and sign out whoever used the old one."""
        return reply(presenters.present_card(actions.new_card(club_id, self.me.account_id, username)))


class Release(MemberRoute):
    @Operation("release_member", Scope.ACCOUNT, {200: MemberJson}, errors=MANAGED_ONLY)
    def post(self, request: Request, club_id: str, username: str) -> HttpResponse:
        """Let a managed member make the account their own.

        They choose a username and a password with `POST /accounts`, and keep their games. Until they do, the
        club manages the account as before.
        """
        return self.show_member(actions.set_released(club_id, self.me.account_id, username, released=True))

    @Operation("cancel_release", Scope.ACCOUNT, {200: MemberJson}, errors=MANAGED_ONLY)
    def delete(self, request: Request, club_id: str, username: str) -> HttpResponse:
        """Take back a release that the member has not yet used."""
        return self.show_member(actions.set_released(club_id, self.me.account_id, username, released=False))
