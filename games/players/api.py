"""Signing up, one's own account, and profiles. These are not in `accounts`, because they show ratings."""

from typing import Annotated, TypedDict

from django.http import HttpResponse
from rest_framework.request import Request

from accounts import actions
from accounts.api import new_password_field, password_field
from accounts.models import Account, Kind, validate_username
from accounts.privacy import Viewer
from core.api.callers import Open, Scope
from core.api.inputs import Choice, Input, Text
from core.api.replies import no_content, reply
from core.api.routes import Operation, Route
from core.rate_limits import charge
from games.players import profiles, your_data
from games.records.api.games import NDJSON, DownloadRoute


class SignUpInput(Input):
    username = Text(
        validators=[validate_username],
        help_text="3 to 24 of `A-Za-z0-9_-`. Unique whatever its case, and never used again. "
        "Names like `admin` are reserved.",
    )
    password = new_password_field()
    kind = Choice(
        [Kind.HUMAN.value, Kind.BOT.value], default=Kind.HUMAN.value, help_text="Only staff can change it."
    )
    invite_code = Text(
        required=False,
        allow_blank=True,
        max_length=300,
        help_text="Needed while `site.sign_ups` is `invite`.",
    )


class DeletionInput(Input):
    password = password_field(required=False, help_text="A guest needs none.")


class NewAccount(TypedDict):
    account: profiles.AccountJson
    token: Annotated[str, "The secret, with every scope."]


class PlayersRoute(Route):
    tag = "Accounts"


class Accounts(PlayersRoute):
    @Operation(
        "create_account",
        Open.ALWAYS,
        {201: NewAccount},
        body=SignUpInput,
        errors=["username_taken", "missing_scope", "sign_ups_closed"],
        lane="passwords",
    )
    def post(self, request: Request) -> HttpResponse:
        """Sign up.

        Sent with a guest's token, it turns that guest into the account, with its games and its token.
        So it does for a managed member whom their leader has released, who stays `human`.
        """
        charge("sign_ups", self.address)
        if self.caller and self.caller.kind == Kind.GUEST:
            self.require(Scope.ACCOUNT)
            account, secret = actions.register_guest(self.caller.account_id, **self.body), self.caller.secret
        elif self.caller and actions.is_released(self.caller.account_id):
            self.require(Scope.ACCOUNT)
            me, chosen = self.caller, (self.body["username"], self.body["password"])
            account, secret = actions.take_over(me.account_id, *chosen, keep_token=me.token_id), me.secret
        else:
            account, secret = actions.sign_up(**self.body)
        return reply(NewAccount(account=profiles.own_account(account), token=secret), 201)


class Guests(PlayersRoute):
    @Operation("create_guest", Open.ALWAYS, {201: NewAccount}, errors=["guests_off"], lane="new_games")
    def post(self, request: Request) -> HttpResponse:
        """Become a guest, who can play anything but ranked games."""
        charge("guests", self.address)
        account, secret = actions.create_guest()
        return reply(NewAccount(account=profiles.own_account(account), token=secret), 201)


class Me(PlayersRoute):
    @Operation("get_me", Open.TO_ANY_TOKEN, {200: profiles.AccountJson})
    def get(self, request: Request) -> HttpResponse:
        """Read your account."""
        return reply(profiles.own_account(Account.objects.get(id=self.me.account_id)))

    @Operation(
        "delete_me",
        Scope.ACCOUNT,
        {204: None},
        body=DeletionInput,
        errors=["invalid_credentials", "account_required"],
        lane="passwords",
    )
    def delete(self, request: Request) -> HttpResponse:
        """Delete your account.

        Its live games are forfeited. All its games are kept, without its name. A managed account is
        deleted by its club's leader.
        """
        your_data.delete_account(self.me.account_id, self.body.get("password"), self.address)
        return no_content()


class OnePlayer(PlayersRoute):
    @Operation("get_player", Open.TO_ANYONE, {200: profiles.Profile})
    def get(self, request: Request, username: str) -> HttpResponse:
        """Read a player's profile and record."""
        return reply(profiles.profile(Viewer(self.reader).named(username), self.reader))


class MyExport(DownloadRoute):
    tag = "Accounts"

    @Operation("export_me", Scope.ACCOUNT, {(200, NDJSON): your_data.ExportLine})
    def get(self, request: Request) -> HttpResponse:
        """Download all that is held about you, an item on each line.

        Others' reports, blocks and follows are theirs, and so are left out, as are the staff's notes.
        It holds your games, so it needs the `read` scope too.
        """
        self.require(Scope.READ)
        response = self.download(your_data.download(self.me.account_id))
        response["Content-Disposition"] = 'attachment; filename="sea-battle-account.ndjson"'
        return response
