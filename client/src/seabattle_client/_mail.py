"""The part of the client that keeps a mail address, and resets a password by it."""

from dataclasses import dataclass

from seabattle_client._decoding import decode, field_of
from seabattle_client._session import Session


@dataclass(frozen=True, kw_only=True)
class Email:
    """`email` has been confirmed. `pending` will replace it once it has been too."""

    email: str | None
    pending: str | None


class Mail(Session):
    """What a link allows is asked without the token: a revoked one would be refused on any route."""

    def email(self) -> Email:
        return decode(Email, self._link.send("GET", "/me/email"))

    def set_email(self, email: str, password: str) -> Email:
        """Each call sends a link to confirm the address."""
        body = {"email": email, "password": password}
        return decode(Email, self._link.send("PUT", "/me/email", body=body, repeatable=False))

    def remove_email(self, password: str) -> None:
        self._link.send("DELETE", "/me/email", body={"password": password})

    def confirm_email(self, link: str) -> None:
        """`link` is the one in the mail, or its token alone."""
        self._post_as_nobody("/email-confirmations", token=link)

    def request_password_reset(self, username_or_email: str) -> None:
        """It does not tell whether there is such an account."""
        kind = "email" if "@" in username_or_email else "username"
        self._post_as_nobody("/password-resets", **{kind: username_or_email})

    def reset_password(self, link: str, password: str) -> str:
        """Gives the username to sign in with, since every token of that account is revoked."""
        reply = self._post_as_nobody("/password-resets/confirm", token=link, password=password)
        return str(field_of(reply, "username"))

    def _post_as_nobody(self, path: str, **body: str) -> object:
        return self._link.send("POST", path, body=body, repeatable=False, anonymous=True)
