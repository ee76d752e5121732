"""Signing in and out, and keeping the token between runs. `Client` adds the games."""

import copy
import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

from seabattle_client._addresses import DEFAULT_URL, segment
from seabattle_client._connection import Connection
from seabattle_client._decoding import decode, field_of
from seabattle_client._device import DeviceCode, device_token
from seabattle_client._filters import given
from seabattle_client._link import Link
from seabattle_client._models import Account, Site
from seabattle_client.errors import InvalidCredentials, NotAuthenticated, NotFound, UsernameTaken


class Session(Connection):
    def __init__(
        self,
        url: str = DEFAULT_URL,
        token: str | None = None,
        *,
        token_file: str | PathLike[str] | None = None,
        retry_for: float = 60,
    ) -> None:
        """`token_file` keeps the token between runs. `retry_for` is how long a call may go on failing."""
        self._token_file = Path(token_file).expanduser() if token_file else None
        if token is None and self._token_file:
            token = _read_token(self._token_file)
        self._link = Link(url, token, retry_for)

    def site(self) -> Site:
        index = self._link.send("GET", "")
        return decode(Site, {**field_of(index, "site"), "mail": field_of(index, "mail")})

    def me(self) -> Account:
        return decode(Account, self._link.send("GET", "/me"))

    def become_guest(self) -> Account:
        return self._signed_in(self._link.send("POST", "/guests", repeatable=False, anonymous=True))

    def sign_up(
        self, username: str, password: str, *, kind: str = "human", invite_code: str | None = None
    ) -> Account:
        """A guest who signs up keeps their games."""
        body = given(username=username, password=password, kind=kind, invite_code=invite_code)
        return self._signed_in(self._link.send("POST", "/accounts", body=body, repeatable=False))

    def sign_in(self, username: str, password: str) -> Account:
        body = {"username": username, "password": password, "name": "seabattle-client"}
        return self._signed_in(
            self._link.send("POST", "/tokens", body=body, repeatable=False, anonymous=True)
        )

    def sign_in_by_code(
        self, client_id: str, show: Callable[[DeviceCode], object], *, scope: str = "play"
    ) -> Account:
        """As that OAuth app. It waits while the person confirms, in a browser, the code that `show` gets."""
        self._set_token(device_token(self._link, client_id, scope, show))
        return self.me()

    def sign_in_or_up(
        self, username: str, password: str, *, kind: str = "human", invite_code: str | None = None
    ) -> Account:
        """Keep the token if it is this account's. Else sign in, or sign up if the name is free."""
        if self.token:
            try:
                account = self.me()
            except NotAuthenticated:
                self._set_token(None)
            else:
                if (account.username or "").lower() == username.strip().lower():
                    return account
        # Asking first spares the account a failed sign-in, and the address a refused sign-up.
        exists = self._has_player(username)
        if exists is None and invite_code:
            with suppress(InvalidCredentials):
                return self.sign_in(username, password)
            exists = False
        if exists is False:
            with suppress(UsernameTaken):
                return self.sign_up(username, password, kind=kind, invite_code=invite_code)
        return self.sign_in(username, password)

    def sign_out(self) -> None:
        """Revoke the token."""
        with suppress(NotAuthenticated):
            self._link.send("DELETE", "/tokens/current")
        self._set_token(None)

    def _has_player(self, username: str) -> bool | None:
        """None on a site that is closed to visitors, which does not say."""
        try:
            self._link.send("GET", f"/players/{segment(username)}")
        except NotFound:
            return False
        except NotAuthenticated:
            return None
        return True

    def _without_retries(self) -> Self:
        """The same caller on the same connections, for code that has better things to do than wait."""
        twin = copy.copy(self)
        twin._link = copy.copy(self._link)
        twin.retry_for = 0
        return twin

    def _signed_in(self, reply: Any) -> Account:
        self._set_token(field_of(reply, "token"))
        return decode(Account, reply["account"]) if "account" in reply else self.me()

    def _set_token(self, token: str | None) -> None:
        self._link.token = token
        if self._token_file:
            _write_token(self._token_file, token)


def token_path(server: str, username: str | None) -> Path:
    """A token is kept for each server and name, so that a game can be resumed."""
    state = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state")
    # No username has a dot in it, so the guest's file cannot be an account's.
    name = segment(username.lower()) if username else "as.guest"
    return state / "seabattle-client" / quote(server, safe="") / name


def _read_token(path: Path) -> str | None:
    try:
        return path.read_text("utf-8-sig").strip() or None
    except FileNotFoundError:
        return None


def _write_token(path: Path, token: str | None) -> None:
    if token is None:
        path.unlink(missing_ok=True)
        return
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # A temporary file is its owner's alone from the start, and the rename leaves no half of a token.
    with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as file:
        file.write(token + "\n")
    Path(file.name).replace(path)
