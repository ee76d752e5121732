"""The view that a socket's `hello` is put to, at first and whenever its token may have stopped working."""

from django.http import HttpResponse
from django.utils import timezone
from rest_framework.request import Request

from core.api.callers import Open
from core.api.replies import reply
from core.api.routes import Operation, Route
from core.exchange import Hold
from core.problems import Problem
from core.websocket.messages import WelcomeMessage


class Hello(Route):
    schema = None  # AsyncAPI describes the socket.

    @Operation("hello", Open.ALWAYS, {200: WelcomeMessage})
    def get(self, request: Request) -> HttpResponse:
        if not self.exchange.hello:
            raise Problem("upgrade_required")
        account_id, token_id = (self.caller.account_id, self.caller.token_id) if self.caller else (None, None)
        self.exchange.hold = Hold(None, 0, account_id, token_id)
        return reply(WelcomeMessage(type="welcome", server_time=timezone.now()))
