"""The view that a socket's `hello` is put to, at first and whenever its token may have stopped working."""

from django.http import HttpResponse
from rest_framework.request import Request

from core.api.callers import Open
from core.api.replies import no_content
from core.api.routes import Operation, Route
from core.exchange import Hold
from core.problems import Problem


class Hello(Route):
    schema = None  # AsyncAPI describes the socket.

    @Operation("hello", Open.ALWAYS, {204: None})
    def get(self, request: Request) -> HttpResponse:
        if not self.exchange.hello:
            raise Problem("upgrade_required")
        account_id, token_id = (self.caller.account_id, self.caller.token_id) if self.caller else (None, None)
        self.exchange.hold = Hold(None, 0, account_id, token_id)
        return no_content()
