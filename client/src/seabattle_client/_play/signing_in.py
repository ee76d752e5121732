"""Who plays at this terminal: a guest, or an account by its password or through a browser."""

from getpass import getpass

from seabattle_client._client import Client
from seabattle_client._device import DeviceCode
from seabattle_client._play.screen import Quit, Screen
from seabattle_client.errors import NotAuthenticated

# Every service knows this app.
CLIENT_ID = "seabattle-play"


def sign_in(client: Client, screen: Screen, username: str | None, invite_code: str | None) -> None:
    if client.token:
        try:
            client.me()
        except NotAuthenticated:
            client.sign_out()
        else:
            return
    if username is None:
        client.become_guest()
        return
    exists = client._has_player(username)
    if exists is False and not screen.agrees("There is no account of that name. Sign up?"):
        raise Quit
    if exists is False or (
        exists is None and invite_code and screen.agrees("Sign up with that invite code?")
    ):
        _sign_up(client, screen, username, invite_code)
        return
    screen.say("To sign in with a browser and not type your password here, just press Enter.")
    if password := _password("Password: "):
        client.sign_in(username, password)
    else:
        _use_a_browser(client, screen, username)


def _sign_up(client: Client, screen: Screen, username: str, invite_code: str | None) -> None:
    screen.say("To sign up with a browser and not type a password here, just press Enter.")
    while password := _password("New password: "):
        if password == _password("Once more: "):
            client.sign_up(username, password, invite_code=invite_code)
            return
        screen.say("Those two differ.", "yellow")
    screen.say(f"First sign up as {username} at {client.url}/")
    _use_a_browser(client, screen, username)


def _use_a_browser(client: Client, screen: Screen, username: str) -> None:
    def show(code: DeviceCode) -> None:
        screen.say(f"Open {code.verification_uri_complete}")
        screen.say(f"or go to {code.verification_uri} and type {code.user_code}")
        screen.say("Waiting for you to allow it. Ctrl-C stops.")

    # The token is kept under the name, so it is saved only once it is known to be that account's.
    with Client(client.url, retry_for=client.retry_for) as trial:
        allowed_by = trial.sign_in_by_code(CLIENT_ID, show).username or ""
        if allowed_by.lower() != username.strip().lower():
            trial.sign_out()
            raise ValueError(f"The browser was signed in as {allowed_by}, and not as {username}. Try again.")
        client._set_token(trial.token)
    screen.say(f"Signed in as {allowed_by}.")


def _password(prompt: str) -> str:
    try:
        return getpass(prompt)
    except EOFError:
        raise Quit from None
