"""What an account chooses about others."""

from django.http import HttpResponse
from rest_framework import serializers
from rest_framework.request import Request

from accounts.models import Account, Challengers, Kind
from accounts.privacy import Viewer
from accounts.relations import preferences_of
from core.api.callers import Scope
from core.api.inputs import Choice, Flag, Input, Text
from core.api.paging import PageQuery, newest_first
from core.api.replies import no_content, reply
from core.api.routes import Operation, Route
from core.problems import Problem
from core.shapes import PageOf
from games.community import actions, queries
from games.engine.rules import RULESET_NAMES
from games.models import Complaint
from games.models.reports import MAX_REPORT_LENGTH


class SomeOf(serializers.ListField):
    """Gives None for all of them, which then takes in any that a later release adds."""

    default_error_messages = {
        "empty": 'Give at least one. To take no challenges, set `challenges` to "nobody".'
    }

    def __init__(self, choices: list[str], help_text: str) -> None:
        super().__init__(
            child=Choice(choices, grows=True), required=False, allow_empty=False, help_text=help_text
        )
        self.choices = choices

    def run_validation(self, data: object = serializers.empty) -> list[str] | None:
        chosen = set(super().run_validation(data))
        return None if chosen == set(self.choices) else [each for each in self.choices if each in chosen]


class PreferencesInput(Input):
    challenges = Choice(
        Challengers.values,
        grows=True,
        required=False,
        help_text="`accounts` leaves out guests, and `following` is the players that you follow.",
    )
    rulesets = SomeOf(RULESET_NAMES, "Those that you accept challenges in. `custom` is any house rules.")
    timers = SomeOf(queries.CHALLENGE_TIMERS, "Those that you accept challenges with.")
    show_online = Flag(required=False, help_text="Whether others see that you are online.")
    slow_games = Flag(required=False, help_text="Whether you accept challenges to slow games.")
    mail_notices = Flag(required=False, help_text="Whether you get mail about challenges and slow games.")


class ReportInput(Input):
    username = Text(
        required=False,
        max_length=150,
        help_text="Leave it out to mean your opponent in `game`, such as a guest.",
    )
    reason = Choice(Complaint.values, grows=True)
    text = Text(required=False, allow_blank=True, max_length=MAX_REPORT_LENGTH, help_text="What happened.")
    game = Text(required=False, max_length=64, help_text="The id of a game of theirs that you can see.")


class PeopleRoute(Route):
    tag = "People"


class MyPreferences(PeopleRoute):
    @Operation("get_preferences", Scope.READ, {200: queries.PreferencesJson})
    def get(self, request: Request) -> HttpResponse:
        """Read your preferences."""
        return reply(queries.present_preferences(preferences_of(self.me.account_id), self.me.kind))

    @Operation("set_preferences", Scope.PLAY, {200: queries.PreferencesJson}, body=PreferencesInput)
    def put(self, request: Request) -> HttpResponse:
        """Change your preferences.

        A field that is left out keeps its value. They apply to challenges and rematch offers from now on.
        """
        preferences = actions.set_preferences(self.me.account_id, self.body)
        return reply(queries.present_preferences(preferences, self.me.kind))


class Blocks(PeopleRoute):
    @Operation("list_blocks", Scope.READ, {200: PageOf(queries.BlockedPlayer)}, query=PageQuery)
    def get(self, request: Request) -> HttpResponse:
        """List the players that you have blocked, newest first."""
        blocks = queries.blocks_of(self.me.account_id)
        return newest_first(request, self.query, blocks, queries.present_blocks, tie="other_id")


class OneBlock(PeopleRoute):
    @Operation("block_player", Scope.PLAY, {204: None}, errors=["too_many_blocks"])
    def put(self, request: Request, username: str) -> HttpResponse:
        """Block a player.

        Neither of you can challenge the other, join the other's table or be paired with them in the queue.
        They are not told. In place of a username, give an account's id, or the id of a game or challenge of
        yours to mean its other player: that is how a guest is blocked.
        """
        actions.block(self.me.account_id, self._meant(username))
        return no_content()

    @Operation("unblock_player", Scope.PLAY, {204: None})
    def delete(self, request: Request, username: str) -> HttpResponse:
        """Lift your block on a player, if you have one."""
        queries.blocks_of(self.me.account_id).filter(other=self._meant(username)).delete()
        return no_content()

    def _meant(self, name: str) -> Account:
        return queries.player_meant(self.me.account_id, name) or Viewer(self.me.account_id).named(name)


class Follows(PeopleRoute):
    @Operation("list_follows", Scope.READ, {200: PageOf(queries.FollowedPlayer)}, query=PageQuery)
    def get(self, request: Request) -> HttpResponse:
        """List the players that you follow, newest first, with who is online and what they are playing."""
        follows = queries.follows_of(self.me.account_id)
        return newest_first(request, self.query, follows, queries.present_follows, tie="other_id")


class OneFollow(PeopleRoute):
    @Operation("follow_player", Scope.PLAY, {204: None}, errors=["too_many_follows"])
    def put(self, request: Request, username: str) -> HttpResponse:
        """Follow a player. They are not told."""
        actions.follow(self.me.account_id, Viewer(self.me.account_id).named(username))
        return no_content()

    @Operation("unfollow_player", Scope.PLAY, {204: None})
    def delete(self, request: Request, username: str) -> HttpResponse:
        """Stop following a player, if you do."""
        queries.follows_of(self.me.account_id).filter(
            other=Viewer(self.me.account_id).named(username)
        ).delete()
        return no_content()


class Reports(PeopleRoute):
    @Operation(
        "create_report", Scope.PLAY, {201: queries.ReportJson}, body=ReportInput, errors=["account_required"]
    )
    def post(self, request: Request) -> HttpResponse:
        """Report a player to the staff.

        The player never sees it. Sent again while it is open, it gives the same report.
        """
        if self.me.kind == Kind.GUEST:
            raise Problem("account_required")
        made = actions.report(self.me.account_id, **self.body)
        return reply(queries.present_reports([made], self.me.account_id)[0], 201)


class MyReports(PeopleRoute):
    @Operation("list_my_reports", Scope.READ, {200: PageOf(queries.ReportJson)}, query=PageQuery)
    def get(self, request: Request) -> HttpResponse:
        """List the reports that you have made, newest first, with what became of them."""
        me = self.me.account_id
        return newest_first(
            request, self.query, queries.reports_by(me), lambda found: queries.present_reports(found, me)
        )
