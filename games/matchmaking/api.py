"""The ranked queue's route."""

from django.http import HttpResponse
from rest_framework.request import Request

from accounts.notifications import account_topic
from core.api.callers import Scope
from core.api.inputs import Choice, Flag, Input
from core.api.logs import WaitQuery
from core.api.replies import reply
from core.api.routes import Operation, Route
from games.engine.rules import DEFAULT_RULESET, RANKED
from games.matchmaking import actions, queries

# Well inside the time for which a ticket counts as attended.
RENEW_HELD_EVERY = 2


class QueueInput(Input):
    ruleset = Choice(
        RANKED,
        grows=True,
        required=False,
        help_text=f"By default that of your waiting ticket, else `{DEFAULT_RULESET}`.",
    )
    house = Flag(
        required=False,
        help_text="For a bot: meet a house bot if no other bot comes within 3 seconds. By default as your "
        "waiting ticket has it, else `false`. A person never meets one here.",
    )


class Queue(Route):
    tag = "Ranked play"

    @Operation(
        "join_queue",
        Scope.PLAY,
        {200: queries.TicketJson},
        body=QueueInput,
        query=WaitQuery,
        errors=["account_required"],
        lane="new_games",
    )
    def put(self, request: Request) -> HttpResponse:
        """Join the ranked queue, renew your ticket, or move it to another ruleset.

        With `wait`, the reply is held while you are waiting. A ticket is paired only while a request of
        yours to this route is held, or ended in the last 5 seconds; after 60 seconds of silence it lapses.
        Humans are paired with humans and bots with bots. While you are matched this changes nothing.
        """
        return self._answer(
            actions.join(self.me.account_id, self.body.get("ruleset"), self.body.get("house"))
        )

    @Operation(
        "get_ticket", Scope.READ, {200: queries.TicketJson}, query=WaitQuery, errors=["account_required"]
    )
    def get(self, request: Request) -> HttpResponse:
        """Read your ticket.

        A token that may play also renews it. With `wait`, the reply is held while you are waiting.
        """
        return self._answer(actions.look(self.me.account_id, renew=self.me.may(Scope.PLAY)))

    @Operation("leave_queue", Scope.PLAY, {200: queries.TicketJson}, errors=["account_required"])
    def delete(self, request: Request) -> HttpResponse:
        """Leave the queue.

        The ticket is then `idle`, or `matched` if this came too late: you have a game to play.
        """
        return reply(actions.cancel(self.me.account_id).ticket)

    def _answer(self, current: actions.TicketState) -> HttpResponse:
        if self.query["wait"] and current.ticket["status"] == queries.WAITING:
            topic = account_topic(self.me.account_id)
            self.hold(topic, current.last_event, seconds=self.query["wait"], every=RENEW_HELD_EVERY)
        return reply(current.ticket)
