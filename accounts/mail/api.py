"""An account's mail address, and resetting a password by it."""

from email.utils import parseaddr
from typing import Annotated, Any, TypedDict

import idna
from django.core.validators import EmailValidator
from django.http import HttpResponse
from rest_framework.request import Request

from accounts.api import new_password_field, password_field
from accounts.mail import actions
from accounts.models import Email
from core.api.callers import Open, Scope
from core.api.inputs import Input, Line, Text
from core.api.replies import no_content, reply
from core.api.routes import Operation, Route
from core.problems import bad_field

_ADVICE = "Give one mail address, like anne@example.org."


class Address(Line):
    """Also as it is pasted: `Anne <anne@example.org>`, or `mailto:anne@example.org`."""

    default_error_messages = {"invalid_email": "{cause}"}

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(max_length=254, validators=[EmailValidator(_ADVICE, "invalid_email")], **kwargs)

    def to_internal_value(self, data: Any) -> str:
        typed = super().to_internal_value(data)
        name, _, domain = parseaddr(typed.removeprefix("mailto:"))[1].rpartition("@")
        # Quotes, brackets and encoded words are read in different ways by different mail programs.
        if typed.count("@") != 1 or "=?" in name or '"' in name or "[" in domain:
            self.fail("invalid_email", cause=_ADVICE)
        if not name.isascii():
            letter = next(letter for letter in name if not letter.isascii())
            cause = f"Mail cannot go to an address with {letter} before the @. Give one with A to Z there."
            self.fail("invalid_email", cause=cause)
        try:
            # By IDNA 2008. Python's own codec follows IDNA 2003, for which straße is strasse.
            return f"{name}@{idna.encode(domain, uts46=True).decode()}"
        except idna.IDNAError:
            self.fail("invalid_email", cause="What follows the @ is not a domain name. Check it for a slip.")


def token_field() -> Text:
    return Text(max_length=500, help_text="From the link in the mail.")


class EmailInput(Input):
    email = Address()
    password = password_field()


class EmailRemovalInput(Input):
    password = password_field()


class ConfirmationInput(Input):
    token = token_field()


class ResetRequestInput(Input):
    email = Address(required=False, help_text="Give this or `username`.")
    username = Text(required=False, max_length=150)


class ResetInput(Input):
    token = token_field()
    password = new_password_field()


class EmailJson(TypedDict):
    email: Annotated[str | None, "The address that has been confirmed."]
    pending: Annotated[str | None, "An address that waits to be confirmed, and will then replace it."]


class ResetRequested(TypedDict):
    detail: str


class PasswordWasReset(TypedDict):
    username: Annotated[str, "To sign in with."]


REQUESTED = ResetRequested(
    detail="If that account has a confirmed address, a link is on its way there. It works for an hour."
)


def present_email(held: Email) -> EmailJson:
    return {"email": held.address, "pending": held.pending}


class MailRoute(Route):
    tag = "Mail"


class MyEmail(MailRoute):
    @Operation("get_email", Scope.ACCOUNT, {200: EmailJson})
    def get(self, request: Request) -> HttpResponse:
        """Read your mail address. Nobody else is ever shown it."""
        return reply(present_email(actions.email_of(self.me.account_id)))

    @Operation(
        "set_email",
        Scope.ACCOUNT,
        {200: EmailJson},
        body=EmailInput,
        errors=["invalid_credentials", "account_required"],
        lane="passwords",
    )
    def put(self, request: Request) -> HttpResponse:
        """Add or change your mail address.

        It counts once the link that is sent to it has been used. Send it again for another link.
        """
        return reply(
            present_email(actions.set_address(self.me.account_id, address=self.address, **self.body))
        )

    @Operation(
        "remove_email",
        Scope.ACCOUNT,
        {204: None},
        body=EmailRemovalInput,
        errors=["invalid_credentials", "account_required"],
        lane="passwords",
    )
    def delete(self, request: Request) -> HttpResponse:
        """Remove your mail address, and void the links that were sent to it. It is told so."""
        actions.remove_address(self.me.account_id, self.body["password"], self.address)
        return no_content()


class EmailConfirmations(MailRoute):
    @Operation("confirm_email", Open.ALWAYS, {204: None}, body=ConfirmationInput, errors=["link_expired"])
    def post(self, request: Request) -> HttpResponse:
        """Confirm a mail address, within a day."""
        actions.confirm_address(self.body["token"])
        return no_content()


class PasswordResets(MailRoute):
    @Operation("request_password_reset", Open.ALWAYS, {202: ResetRequested}, body=ResetRequestInput)
    def post(self, request: Request) -> HttpResponse:
        """Ask for a link that resets a password.

        The answer is the same whether or not there is such an account.
        """
        if len(self.body) != 1:
            raise bad_field("email", "conflict" if self.body else "required", "Give this or `username`.")
        actions.ask_for_reset(self.body.get("email") or self.body["username"], self.address)
        return reply(REQUESTED, 202)


class PasswordResetConfirmations(MailRoute):
    @Operation(
        "reset_password",
        Open.ALWAYS,
        {200: PasswordWasReset},
        body=ResetInput,
        errors=["link_expired"],
        lane="passwords",
    )
    def post(self, request: Request) -> HttpResponse:
        """Set a new password by a link, and revoke every token.

        A link works once, for an hour, and not after a change of password or address. The link for an
        account that staff added lasts 7 days.
        """
        account = actions.reset_password(address=self.address, **self.body)
        return reply(PasswordWasReset(username=str(account)))
