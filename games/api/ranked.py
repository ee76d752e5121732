"""The queue, leaderboards and rating history."""

from django.http import HttpResponse
from django.utils import timezone
from rest_framework import serializers as fields
from rest_framework.request import Request

from accounts.models import Kind
from core.api.callers import Scope
from core.api.inputs import Choice, Input, Text
from core.api.paging import PageQuery, page, read_cursor
from core.api.replies import reply
from core.api.routes import Open, Operation
from core.api.shapes import Shape, page_of, word
from games.actions import queue
from games.api import shapes
from games.api.base import GamesRoute, WaitQuery
from games.api.players import Rating
from games.engine.rules import DEFAULT_RULESET, RULESETS
from games.queries import players, ratings, tickets
from games.queries.logs import account_topic

# Well inside the time for which a ticket counts as attended.
RENEW_HELD_EVERY = 2


class QueueInput(Input):
    ruleset = Choice(
        list(RULESETS),
        required=False,
        help_text=f"By default that of your waiting ticket, else `{DEFAULT_RULESET}`.",
    )


class LeaderboardQuery(PageQuery):
    ruleset = Choice(list(RULESETS), default=DEFAULT_RULESET)
    kind = Choice([Kind.HUMAN.value, Kind.BOT.value], default=Kind.HUMAN.value)
    provisional = fields.BooleanField(default=False, help_text="`true` adds provisional ratings.")


class HistoryQuery(PageQuery):
    ruleset = Choice(list(RULESETS), required=False)


class Ticket(Shape):
    status = word(
        [tickets.IDLE, tickets.WAITING, tickets.MATCHED], "It stays `matched` while `game` is live."
    )
    ruleset = word(RULESETS, "Null while idle.", null=True)
    game = fields.CharField(allow_null=True, help_text="Null unless matched.")
    last_game = fields.CharField(allow_null=True, help_text="The last game that the queue led to.")


class Standing(Rating):
    rank = fields.IntegerField()
    username = fields.CharField()


class RatingChange(Shape):
    game = fields.CharField()
    ruleset = shapes.ruleset()
    before = fields.IntegerField()
    after = fields.IntegerField()
    deviation = fields.IntegerField(help_text="After the change.")
    reason = word(["game", "annulled"])
    at = fields.DateTimeField()


class RankedRoute(GamesRoute):
    tag = "Ranked play"


class Queue(RankedRoute):
    @Operation(
        "join_queue", Scope.PLAY, {200: Ticket}, body=QueueInput, query=WaitQuery, errors=["account_required"]
    )
    def put(self, request: Request) -> HttpResponse:
        """Join the ranked queue, renew your ticket, or move it to another ruleset.

        With `wait`, the reply is held while you are waiting. A ticket is paired only while a request of
        yours to this route is held, or ended in the last 5 seconds; after 60 seconds of silence it lapses.
        Humans are paired with humans and bots with bots. While you are matched this changes nothing.
        """
        return self._answer(queue.join(self.me.account_id, self.body.get("ruleset")))

    @Operation("get_ticket", Scope.READ, {200: Ticket}, query=WaitQuery, errors=["account_required"])
    def get(self, request: Request) -> HttpResponse:
        """Read your ticket.

        A token that may play also renews it. With `wait`, the reply is held while you are waiting.
        """
        return self._answer(queue.look(self.me.account_id, renew=self.me.may(Scope.PLAY)))

    @Operation("leave_queue", Scope.PLAY, {200: Ticket}, errors=["account_required"])
    def delete(self, request: Request) -> HttpResponse:
        """Leave the queue.

        The ticket is then `idle`, or `matched` if this came too late: you have a game to play.
        """
        return reply(queue.cancel(self.me.account_id).ticket)

    def _answer(self, standing: queue.Standing) -> HttpResponse:
        if self.query["wait"] and standing.ticket["status"] == tickets.WAITING:
            topic = account_topic(self.me.account_id)
            self.hold(topic, standing.last_event, seconds=self.query["wait"], every=RENEW_HELD_EVERY)
        return reply(standing.ticket)


class Leaderboard(RankedRoute):
    @Operation("get_leaderboard", Open.TO_ANYONE, {200: page_of(Standing)}, query=LeaderboardQuery)
    def get(self, request: Request) -> HttpResponse:
        """List the accounts that have a rated game, best first."""
        query, now, above = self.query, timezone.now(), 0
        rows = ratings.leaderboard(query["ruleset"], query["kind"], now, provisional=query["provisional"])
        # The cursor carries the rank too: counting those above would make each page cost more than the last.
        if place := read_cursor(
            query, fields.FloatField(), Text(), fields.IntegerField(min_value=0, max_value=2**31)
        ):
            rating, account_id, above = place
            rows = rows.filter(rating__lte=rating).exclude(rating=rating, account__gte=account_id)
        return page(
            request,
            query,
            rows,
            lambda found: [ratings.standing(row, rank, now) for rank, row in enumerate(found, above + 1)],
            lambda last: [last.rating, last.account_id, above + query["limit"]],
        )


class RatingHistory(RankedRoute):
    @Operation("list_player_ratings", Open.TO_ANYONE, {200: page_of(RatingChange)}, query=HistoryQuery)
    def get(self, request: Request, username: str) -> HttpResponse:
        """List a player's rating changes, newest first."""
        changes = ratings.history(players.named(username).id, self.query.get("ruleset"))
        if place := read_cursor(self.query, fields.IntegerField()):
            changes = changes.filter(number__lt=place[0])
        return page(
            request,
            self.query,
            changes,
            lambda found: [ratings.shown_change(change) for change in found],
            lambda last: [last.number],
        )
