"""Labelling a token with a version, and listing a player's versions."""

from django.http import HttpResponse
from rest_framework import serializers
from rest_framework.request import Request

from accounts.api import TokenInfo, token_info, version_field
from accounts.privacy import Viewer
from core.api.callers import Open, Scope
from core.api.inputs import Choice, Input
from core.api.paging import PageQuery, page, read_cursor
from core.api.replies import reply
from core.api.routes import Operation, Route
from core.rate_limits import charge
from core.shapes import PageOf
from games.engine.rules import DEFAULT_RULESET, RULESET_NAMES
from games.lobby.api.lists import StatsFilterQuery, game_filter
from games.play.versions import set_version
from games.records.statistics import results_of, seen_as
from games.skill import versions

# Each costs a query, of up to 500 games.
VERSIONS_A_PAGE = 20


class VersionInput(Input):
    version = version_field()


class VersionsQuery(PageQuery, StatsFilterQuery):
    ruleset = Choice(RULESET_NAMES, grows=True, default=DEFAULT_RULESET)
    limit = serializers.IntegerField(
        min_value=1, default=VERSIONS_A_PAGE, help_text=f"Over {VERSIONS_A_PAGE} means {VERSIONS_A_PAGE}."
    )
    version = None  # type: ignore[assignment]

    def validate_limit(self, limit: int) -> int:
        return min(limit, VERSIONS_A_PAGE)


class TokenVersion(Route):
    tag = "Accounts"

    @Operation("set_token_version", Scope.PLAY, {200: TokenInfo}, body=VersionInput)
    def put(self, request: Request) -> HttpResponse:
        """Label this token with a version, or with null remove its label.

        Live games that its old version began then count for no version.
        """
        charge("version_labels", self.me.account_id)
        token = set_version(self.me.token_id, self.body["version"] or None)
        return reply(token_info(token, token.id))


class PlayerVersions(Route):
    tag = "People"

    @Operation("list_player_versions", Open.TO_ANYONE, {200: PageOf(versions.Version)}, query=VersionsQuery)
    def get(self, request: Request, username: str) -> HttpResponse:
        """List the versions that a player has played one ruleset with, newest first.

        They are from ended public games. Your own take in your private games too.
        """
        charge("version_lists", self.caller.account_id if self.caller else self.address)
        query, account = self.query, Viewer(self.reader).named(username)
        seats = results_of(account.id, seen_as(account, self.reader), game_filter(query, self.reader))
        [start] = read_cursor(query, serializers.IntegerField(min_value=0)) or [0]
        rows = versions.newest_first(seats)[start:]
        return page(
            request,
            query,
            rows,
            lambda found: versions.present_versions(rows, len(found), seats, query["ruleset"]),
            lambda last: [start + query["limit"]],
        )
