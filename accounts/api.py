"""Tokens, passwords and the account's own log. Signing up shows ratings, so it is in `games.records`."""

from datetime import datetime
from typing import Annotated, Any, TypedDict

from django.http import HttpResponse
from django.utils import timezone
from rest_framework import serializers
from rest_framework.request import Request

from accounts import actions
from accounts.models import MAX_VERSION_LENGTH, Token
from accounts.notifications import ACCOUNT_EVENTS, account_events, account_topic
from accounts.passwords import MAX_PASSWORD_LENGTH
from core.api.callers import Open, Scope
from core.api.inputs import Choice, Input, Line, Moment, Text
from core.api.logs import LAST_EVENT_ID, LogQuery, LogRoute
from core.api.paging import PageQuery, newest_first
from core.api.replies import no_content, reply
from core.api.routes import Operation, Route
from core.problems import Problem
from core.shapes import Event, PageOf, open_enum


def password_field(**kwargs: Any) -> Text:
    return Text(trim_whitespace=False, max_length=MAX_PASSWORD_LENGTH, **kwargs)


def new_password_field() -> Text:
    return password_field(min_length=8, help_text="Not a common one, nor all digits, nor like the username.")


def version_field(**kwargs: Any) -> Line:
    about = (
        "A label, such as `1.4` or a commit's hash, which the games that this token plays keep. It is public."
    )
    return Line(max_length=MAX_VERSION_LENGTH, allow_null=True, allow_blank=True, help_text=about, **kwargs)


class SignInInput(Input):
    username = Text(required=False, max_length=150)
    password = password_field(required=False)
    sign_in_code = Text(
        required=False,
        max_length=300,
        help_text="A managed member's, in place of those two. Case, spaces and dashes do not matter.",
    )
    name = Text(required=False, allow_blank=True, max_length=100, help_text="To tell your tokens apart.")
    scopes = serializers.ListField(
        child=Choice(Scope.values, grows=True),
        required=False,
        allow_empty=False,
        max_length=10,
        help_text="All by default. `play` includes `read`; `account` is for tokens, password and deletion.",
    )
    expires_at = Moment(required=False, allow_null=True, help_text="With its offset. Never, by default.")
    version = version_field(required=False)

    def validate_expires_at(self, moment: datetime) -> datetime:
        if moment <= timezone.now():
            raise serializers.ValidationError("Give a time in the future, or leave it out.", "in_the_past")
        return moment

    def validate(self, body: dict[str, Any]) -> dict[str, Any]:
        missing = [field for field in ("username", "password") if field not in body]
        if "sign_in_code" not in body and missing:
            raise serializers.ValidationError(dict.fromkeys(missing, "This field is required."), "required")
        if "sign_in_code" in body and len(missing) < 2:
            advice = "Send a code, or a username and a password, but not both."
            raise serializers.ValidationError({"sign_in_code": advice}, "conflict")
        return body


class PasswordInput(Input):
    current_password = password_field()
    password = new_password_field()


class TokenInfo(TypedDict):
    id: str
    name: str
    scopes: list[Annotated[str, open_enum(Scope.values)]]
    created_at: datetime
    expires_at: datetime | None
    app: Annotated[str | None, "The id of the OAuth app that it was granted to."]
    app_name: str | None
    version: Annotated[str | None, "The label of the games that it plays."]
    current: Annotated[bool, "Whether this request came with it."]


class NewToken(TokenInfo):
    token: Annotated[str, "The secret. It is shown only this once."]


def token_info(token: Token, current_id: str | None = None) -> TokenInfo:
    return {
        "id": token.id,
        "name": token.name,
        "scopes": token.scopes,
        "created_at": token.created_at,
        "expires_at": token.expires_at,
        "app": token.app.client_id if token.app else None,
        "app_name": token.app.name if token.app else None,
        "version": token.version,
        "current": token.id == current_id,
    }


class Tokens(Route):
    tag = "Accounts"

    @Operation(
        "create_token",
        Open.ALWAYS,
        {201: NewToken},
        body=SignInInput,
        errors=["invalid_credentials", "too_many_tokens"],
        lane="passwords",
    )
    def post(self, request: Request) -> HttpResponse:
        """Sign in: make a token.

        Send `username` and `password`, or a managed member's `sign_in_code`.
        """
        sign_in = actions.sign_in_with_code if "sign_in_code" in self.body else actions.sign_in
        token, secret = sign_in(address=self.address, **self.body)
        return reply(NewToken(**token_info(token), token=secret), 201)

    @Operation("list_tokens", Scope.ACCOUNT, {200: PageOf(TokenInfo)}, query=PageQuery)
    def get(self, request: Request) -> HttpResponse:
        """List your tokens, newest first."""
        tokens = Token.objects.filter(account=self.me.account_id).select_related("app")
        tokens = tokens.exclude(expires_at__lte=timezone.now())
        return newest_first(
            request,
            self.query,
            tokens,
            lambda found: [token_info(token, self.me.token_id) for token in found],
        )


class OneToken(Route):
    tag = "Accounts"

    @Operation("revoke_token", Open.TO_ANY_TOKEN, {204: None}, errors=["missing_scope"])
    def delete(self, request: Request, token_id: str) -> HttpResponse:
        """Revoke a token, and close its streams.

        The id `current` signs out. Revoking any other token needs the `account` scope.
        """
        if token_id in ("current", self.me.token_id):
            token_id = self.me.token_id
        else:
            self.require(Scope.ACCOUNT)
        if not actions.revoke(self.me.account_id, Token.objects.filter(id=token_id)):
            raise Problem("not_found", "You have no token with that id. `GET /tokens` lists yours.")
        return no_content()


class Password(Route):
    tag = "Accounts"

    @Operation(
        "change_password",
        Scope.ACCOUNT,
        {204: None},
        body=PasswordInput,
        errors=["invalid_credentials", "account_required"],
        lane="passwords",
    )
    def put(self, request: Request) -> HttpResponse:
        """Change your password, and revoke every other token."""
        current, new = self.body["current_password"], self.body["password"]
        actions.change_password(self.me.account_id, current, new, self.address, keep_token=self.me.token_id)
        return no_content()


class AccountEvents(TypedDict):
    events: list[Annotated[Event, ACCOUNT_EVENTS]]
    last_event: Annotated[int, "The next request's `after`."]


class AccountLog(LogRoute):
    @Operation(
        "get_my_events",
        Scope.READ,
        {200: AccountEvents},
        query=LogQuery,
        headers=[LAST_EVENT_ID],
        errors=["cursor_expired"],
    )
    def get(self, request: Request) -> HttpResponse:
        """Read or follow your account's events.

        They are kept for 30 days, and read by default from the oldest. With `wait`, the reply is held
        until there is one. With `Accept: text/event-stream` they come as Server-Sent Events, without end.
        """
        account_id = self.me.account_id
        return self.deliver(account_topic(account_id), account_events(account_id, self.after))
