"""Signing in and out, and passwords."""

from datetime import datetime
from typing import Any

from django.http import HttpResponse
from django.utils import timezone
from rest_framework import serializers
from rest_framework.request import Request

from accounts import actions
from accounts.models import Kind, Token
from accounts.passwords import MAX_PASSWORD_LENGTH
from core.api.callers import Scope
from core.api.inputs import Choice, Input, Text
from core.api.paging import PageQuery, newest_first
from core.api.replies import no_content, reply
from core.api.routes import Open, Operation, Route
from core.api.shapes import Shape, page_of, word
from core.problems import Problem


def password_field(**kwargs: Any) -> Text:
    return Text(trim_whitespace=False, max_length=MAX_PASSWORD_LENGTH, **kwargs)


def new_password_field() -> Text:
    return password_field(min_length=8)


class SignInInput(Input):
    username = Text(max_length=150)
    password = password_field()
    name = Text(required=False, allow_blank=True, max_length=100, help_text="To tell your tokens apart.")
    scopes = serializers.ListField(
        child=Choice(Scope.values),
        required=False,
        allow_empty=False,
        max_length=10,
        help_text="All by default. `play` includes `read`; `account` is for tokens, password and deletion.",
    )
    expires_at = serializers.DateTimeField(required=False, help_text="Never, by default.")

    def validate_expires_at(self, moment: datetime) -> datetime:
        if moment <= timezone.now():
            raise serializers.ValidationError("Give a time in the future, or leave it out.", "in_the_past")
        return moment


class PasswordInput(Input):
    current_password = password_field()
    password = new_password_field()


class TokenInfo(Shape):
    id = serializers.CharField()
    name = serializers.CharField(allow_blank=True)
    scopes = serializers.ListField(child=word(Scope.values))
    created_at = serializers.DateTimeField()
    expires_at = serializers.DateTimeField(allow_null=True)
    app = serializers.CharField(allow_null=True, help_text="The id of the OAuth app that it was granted to.")
    current = serializers.BooleanField(help_text="Whether this request came with it.")


class NewToken(TokenInfo):
    token = serializers.CharField(help_text="The secret. It is shown only this once.")


def token_info(token: Token, current_id: str | None = None) -> dict[str, Any]:
    return {
        "id": token.id,
        "name": token.name,
        "scopes": token.scopes,
        "created_at": token.created_at,
        "expires_at": token.expires_at,
        "app": token.app.client_id if token.app else None,
        "current": token.id == current_id,
    }


class Tokens(Route):
    tag = "Accounts"

    @Operation(
        "create_token",
        Open.TO_ANYONE,
        {201: NewToken},
        body=SignInInput,
        errors=["invalid_credentials", "too_many_tokens"],
    )
    def post(self, request: Request) -> HttpResponse:
        """Sign in: make a token."""
        token, secret = actions.sign_in(address=self.address, **self.body)
        return reply({**token_info(token), "token": secret}, 201)

    @Operation("list_tokens", Scope.ACCOUNT, {200: page_of(TokenInfo)}, query=PageQuery)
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
    )
    def put(self, request: Request) -> HttpResponse:
        """Change your password, and revoke every other token."""
        if self.me.kind == Kind.GUEST:
            raise Problem("account_required")
        current, new = self.body["current_password"], self.body["password"]
        actions.change_password(self.me.account_id, current, new, self.address, keep_token=self.me.token_id)
        return no_content()
