"""What every route does first: learn who calls, check that they may, and read their input."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any, Literal, TypeVar, cast

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from drf_spectacular.utils import OpenApiParameter
from rest_framework.exceptions import MethodNotAllowed
from rest_framework.request import Request
from rest_framework.views import APIView

from core import sql
from core.addresses import address_of
from core.api.callers import VISITOR, Bearer, Caller, Open, Scope
from core.api.gateway import as_problem
from core.api.inputs import Input, read, read_json, read_query
from core.api.replies import problem_reply
from core.exchange import Exchange, Hold, exchange_of
from core.problems import Problem
from core.rate_limits import charge

Handler = TypeVar("Handler", bound=Callable[..., Any])


@dataclass(frozen=True)
class Operation:
    """One method of one route. It is both enforced and, with the handler's docstring, published.

    `replies` maps a status, or a status and a media type, to the shape of its body. `errors` lists this
    operation's own codes: those of authentication and input follow from the rest.
    """

    name: str
    access: Scope | Open
    replies: Mapping[Any, Any]
    body: type[Input] | None = None
    query: type[Input] | None = None
    headers: Sequence[OpenApiParameter] = ()
    errors: Sequence[str] = ()
    # Which threads it waits for: see `core.scheduling.lanes`. Only a refused move counts as a request.
    lane: Literal["ordinary", "moves", "new_games", "passwords"] = "ordinary"
    # It is first tried with no thread: see `core.drafts`.
    may_draft: bool = False

    @property
    def needs_token(self) -> bool:
        return self.access not in (Open.TO_ANYONE, Open.ALWAYS)

    def __call__(self, handler: Handler) -> Handler:
        handler.operation = self  # type: ignore[attr-defined]
        return handler


class Route(APIView):
    permission_classes = []
    parser_classes = []
    http_method_names = ["get", "head", "post", "put", "patch", "delete"]

    tag: str
    bearer: Bearer | None = None
    _charged = False
    body: dict[str, Any]
    query: dict[str, Any]

    @property
    def caller(self) -> Caller | None:
        return self.bearer.check() if self.bearer else None

    @property
    def me(self) -> Caller:
        assert self.bearer is not None, "this operation is open to anyone"
        return self.bearer.check()

    @property
    def viewer(self) -> str | None:
        """The account whose secrets the reply may show."""
        if self.caller is None:
            return None
        self.require(Scope.READ)
        return self.caller.account_id

    @property
    def reader(self) -> str | None:
        """The viewer, for a route that shows a token without the scope what it shows anyone."""
        return self.caller.account_id if self.caller and self.caller.may(Scope.READ) else None

    @property
    def address(self) -> str:
        return address_of(self.request._request)

    @property
    def exchange(self) -> Exchange:
        return exchange_of(self.request._request)

    @property
    def asked_again(self) -> bool:
        """Whether this is a held request or stream being looked at anew, and not the client's own."""
        return self.exchange.again

    @classmethod
    def operation_for(cls, method: str) -> Operation | None:
        handler = getattr(cls, "get" if method == "HEAD" else method.lower(), None)
        return getattr(handler, "operation", None)

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        """DRF's view and request refer to themselves. Untied, they are freed at once, not by a collection."""
        response = super().dispatch(request, *args, **kwargs)
        self.request.parser_context = {}
        vars(self).clear()
        return response

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        method = request.method or ""
        operation = self.operation_for(method)
        if operation is None:
            raise MethodNotAllowed(method)
        self.bearer = cast("Bearer | None", request.auth)
        # Enough to refuse by: `handle_exception` checks the token before it says why.
        caller = self.bearer.unchecked if self.bearer else None
        self.exchange.account_id = caller.account_id if caller else None
        if not (caller and operation.lane == "moves"):
            self._charge()
        if caller and caller.suspended and not self.lets_the_suspended_listen():
            raise caller.refusal or Problem("suspended")
        if operation.needs_token and caller is None:
            raise Problem("not_authenticated")
        if caller and isinstance(operation.access, Scope) and not caller.may(operation.access):
            self.require(operation.access)
        self.admit()
        self.query = read_query(request.query_params, operation.query, operation.body)
        if method not in ("GET", "HEAD"):
            self.body = read(operation.body or Input, read_json(request._request))

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Any:
        """Not even a view that never asks who is calling can answer a token that has stopped working."""
        if self.bearer and response.status_code < HTTPStatus.BAD_REQUEST:
            self.bearer.check()
        return super().finalize_response(request, response, *args, **kwargs)

    def hold(self, topic: str, cursor: int, **how: Any) -> None:
        account_id, token_id = (
            (self.caller.account_id, self.caller.token_id) if self.caller else (None, VISITOR)
        )
        self.exchange.hold = Hold(topic, cursor, account_id, token_id, **how)

    def admit(self) -> None:
        """Any further check of who is calling. It comes before the input is read."""

    def lets_the_suspended_listen(self) -> bool:
        return False

    def require(self, scope: Scope) -> None:
        if not self.me.may(scope):
            raise Problem(
                "missing_scope", f"This needs a token with the `{scope}` scope. Make one that has it."
            )

    def handle_exception(self, exc: Exception) -> HttpResponse:  # type: ignore[override]
        if not sql.is_database_failure(exc):
            exc = self._token_refusal() or self.explain(exc)
        self.exchange.database_failed = sql.is_database_failure(exc)
        problem = Problem("method_not_allowed") if isinstance(exc, MethodNotAllowed) else as_problem(exc)
        try:
            # A fault of ours must not turn into a 429, for which no time is given back.
            if problem.status < HTTPStatus.INTERNAL_SERVER_ERROR:
                self._charge()
        except Problem as limited:
            problem = limited
        return problem_reply(problem)

    def explain(self, error: Exception) -> Exception:
        """What to tell a caller whose token works, in place of this error."""
        return error

    def _token_refusal(self) -> Exception | None:
        try:
            if self.bearer:
                self.bearer.check()
        except Exception as refusal:
            if isinstance(refusal, Problem) and refusal.code == "not_authenticated":
                self.bearer = self.exchange.account_id = None
            return refusal
        return None

    def _charge(self) -> None:
        if self._charged or self.asked_again:
            return
        self._charged = True
        if self.bearer:
            charge("requests", self.bearer.unchecked.account_id)
        else:
            charge("anonymous_requests", self.address)
