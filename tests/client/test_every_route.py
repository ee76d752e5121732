"""The client has a method for every route."""

import inspect
import json
import re
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from seabattle_client import Client, errors

from tests.client.examples import ROOT
from tests.client.gateway import refuse
from tests.support.players import PASSWORD
from tests.support.ranked import rated_win

ARGUMENTS = {"game": SimpleNamespace(id="x", turn=None), "ships": []}
NO_ROUTE_OF_THEIR_OWN = {"request", "close", "chart", "sign_in_or_up"}


def test_every_operation_in_the_schema_is_asked_for_by_some_method(gateway):
    gateway.on("/", *[refuse(404, "not_found")] * 500)
    with Client(gateway.url, "token") as client:
        for name, method in inspect.getmembers(client, inspect.ismethod):
            if name.startswith("_") or name in NO_ROUTE_OF_THEIR_OWN:
                continue
            needed = [
                ARGUMENTS.get(each.name, "x")
                for each in inspect.signature(method).parameters.values()
                if each.default is each.empty and each.kind is each.POSITIONAL_OR_KEYWORD
            ]
            with pytest.raises(errors.NotFound):
                list(method(*needed))  # Some ask only when they are iterated over.
    asked = {request.partition("?")[0] for request in gateway.requests}
    missing = [
        operation["operationId"]
        for path, methods in json.loads((ROOT / "docs/openapi.json").read_text())["paths"].items()
        for verb, operation in methods.items()
        if f"{verb.upper()} {re.sub(r'{[a-z_]+}', 'x', path)}" not in asked
    ]
    assert missing == []


def test_a_profile_and_its_rating_history(web, connect):
    ada, bob = web.api.account("ada"), web.api.account("bob")
    game, client = rated_win(ada, bob), connect(bob)
    client.follow("ada")
    profile, [change] = client.player("Ada"), client.player_ratings("ada")
    assert (profile.username, profile.record.wins, profile.following) == ("ada", 1, True)
    assert (change.game, change.after) == (game, profile.ratings["classic"].rating)
    assert change.at > profile.created_at
    assert list(client.player_ratings("ada", ruleset="ten_ship")) == []


def test_the_queue_step_by_step(web, connect):
    client = connect(web.api.account("ada"))
    assert client.join_queue(ruleset="ten_ship").status == "waiting"
    assert (client.ticket().ruleset, client.leave_queue().status) == ("ten_ship", "idle")


def test_tokens_apps_the_password_and_deleting_the_account(web, connect, tmp_path):
    client = connect(token_file=tmp_path / "token")
    client.sign_up("ada", PASSWORD)
    until = datetime(2999, 1, 1, tzinfo=UTC)
    made = client.create_token("ada", PASSWORD, name="screen", scopes="read", expires_at=until)
    assert (made.scopes, made.expires_at, made.token in repr(made)) == (("read",), until, False)
    assert connect(made).me().username == "ada"
    assert [(token.name, token.current) for token in client.tokens()] == [("screen", False), ("", True)]
    client.revoke_token(made.id)
    assert len(list(client.tokens())) == 1

    app = client.create_app("Sonar", "org.example.sonar:/back", device_grant=True)
    assert (client.apps(), app.redirect_uris) == ([app], ("org.example.sonar:/back",))
    client.delete_app(app.id)
    assert client.apps() == []

    client.change_password(PASSWORD, "another passphrase")
    with pytest.raises(errors.InvalidCredentials):
        client.delete_me(PASSWORD)
    client.delete_me("another passphrase")
    assert (client.token, (tmp_path / "token").exists()) == (None, False)
    with pytest.raises(errors.NotFound):
        client.player("ada")
