"""The part of the client that looks after the account: its tokens, its password and its OAuth apps."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from seabattle_client._addresses import segment
from seabattle_client._decoding import decode
from seabattle_client._filters import given
from seabattle_client._session import Session


@dataclass(frozen=True, kw_only=True)
class Token:
    """Only a new one has its secret, `token`, which printing it leaves out."""

    id: str
    name: str
    scopes: tuple[str, ...]
    created_at: datetime
    expires_at: datetime | None
    app: str | None
    app_name: str | None
    current: bool
    version: str | None = None
    token: str | None = field(default=None, repr=False)


@dataclass(frozen=True, kw_only=True)
class App:
    id: str
    client_id: str
    name: str
    redirect_uris: tuple[str, ...]
    device_grant: bool
    created_at: datetime


class OwnAccount(Session):
    """Hardly any write is sent twice: a repeat would make a second, or be refused though it had worked."""

    def tokens(self) -> Iterator[Token]:
        return (decode(Token, row) for row in self._link.pages("/tokens"))

    def create_token(
        self,
        username: str,
        password: str,
        *,
        name: str | None = None,
        scopes: Sequence[str] | None = None,
        expires_at: datetime | str | None = None,
        version: str | None = None,
    ) -> Token:
        """A token for something else to use. This client keeps its own."""
        until = expires_at.isoformat() if isinstance(expires_at, datetime) else expires_at
        body = given(
            username=username, password=password, name=name, scopes=_listed(scopes), expires_at=until
        )
        body |= given(version=version)
        return decode(Token, self._link.send("POST", "/tokens", body=body, repeatable=False, anonymous=True))

    def set_version(self, version: str | None) -> Token:
        """Label the games that this client's token plays from now on. A repeat is harmless."""
        return decode(Token, self._link.send("PUT", "/tokens/current/version", body={"version": version}))

    def revoke_token(self, token_id: str) -> None:
        self._link.send("DELETE", f"/tokens/{segment(token_id)}", repeatable=False)

    def change_password(self, current_password: str, password: str) -> None:
        """Every token but this client's is revoked."""
        body = {"current_password": current_password, "password": password}
        self._link.send("PUT", "/me/password", body=body, repeatable=False)

    def delete_me(self, password: str | None = None) -> None:
        """For good. A guest needs no password."""
        self._link.send("DELETE", "/me", body=given(password=password), repeatable=False)
        self._set_token(None)

    def apps(self) -> list[App]:
        return [decode(App, row) for row in self._link.pages("/apps")]

    def create_app(
        self, name: str, redirect_uris: Sequence[str] | None = None, *, device_grant: bool | None = None
    ) -> App:
        body = given(name=name, redirect_uris=_listed(redirect_uris), device_grant=device_grant)
        return decode(App, self._link.send("POST", "/apps", body=body, repeatable=False))

    def delete_app(self, app_id: str) -> None:
        """Every token that it was given is revoked."""
        self._link.send("DELETE", f"/apps/{segment(app_id)}", repeatable=False)


def _listed(words: Sequence[str] | None) -> Sequence[str] | None:
    return [words] if isinstance(words, str) else words
