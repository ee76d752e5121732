"""Who is playing. A token is kept for each server and name, so that a game can be resumed."""

import os
from getpass import getpass
from pathlib import Path
from urllib.parse import quote

from seabattle_client import errors
from seabattle_client._addresses import segment
from seabattle_client._client import Client
from seabattle_client._play.screen import Quit, Screen


def token_path(server: str, username: str | None) -> Path:
    state = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state")
    # No username has a dot in it, so the guest's file cannot be an account's.
    name = segment(username.lower()) if username else "as.guest"
    return state / "seabattle-client" / quote(server, safe="") / name


def identify(client: Client, screen: Screen, username: str | None) -> None:
    if client.token:
        try:
            client.me()
        except errors.NotAuthenticated:
            client.sign_out()
        else:
            return
    if username is None:
        client.become_guest()
        return
    try:
        client.request("GET", f"/players/{segment(username)}")
    except errors.NotFound:
        _sign_up(client, screen, username)
    else:
        client.sign_in(username, _password("Password: "))


def _sign_up(client: Client, screen: Screen, username: str) -> None:
    if not screen.agrees("There is no account of that name. Sign up?"):
        raise Quit
    while (password := _password("New password: ")) != _password("Once more: "):
        screen.say("Those two differ.", "yellow")
    client.sign_up(username, password)


def _password(prompt: str) -> str:
    try:
        return getpass(prompt)
    except EOFError:
        raise Quit from None
