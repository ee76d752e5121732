from io import StringIO

import pytest
from django.contrib.auth.models import Group
from django.core.management import CommandError, call_command
from django.utils import timezone

from accounts.models import Token
from tests.games.staff.staff import AUDIT, Script, text_of
from tests.support.contract import operations, path_of
from tests.support.players import PASSWORD, Player, firing, ok, problem

MAKE = "/admin/accounts/token/make_token/"
FORM = {"reason": "For the league", "name": "League", "days": 7, "permissions": ["games.adjudicate_game"]}


def by_command(api, *arguments):
    call_command("staff_token", *arguments, stdout=(printed := StringIO()))
    return Script(api.http, printed.getvalue().removesuffix("\n"))


def test_the_admin_makes_one_only_behind_the_second_factor(api, mod, ada, bob):
    assert mod.client.post(MAKE, FORM)["Location"].startswith("/admin/second_factor/")
    mod.pass_second_factor()
    assert mod.client.post(MAKE, FORM | {"permissions": ["games.change_site"]}).status_code == 422
    [secret] = [word for word in text_of(mod.client.post(MAKE, FORM).text).split() if "sb_staff_" in word]
    script = Script(api.http, secret)
    assert ok(script.get("/token"))["permissions"] == ["adjudicate_game", "view_game"]
    ok(script.do(f"/games/{firing(ada, bob)}/pause"))
    assert "by the token “League”" in text_of(mod.page(AUDIT, q="league", action="pause"))
    for reply in (script.get("/accounts"), script.do("/accounts/ada/suspend")):
        assert problem(reply) == (403, "not_permitted")


def test_the_command_prints_one_or_says_why_not(api, mod, ada):
    shown = ok(by_command(api, "mod", "--name", "Cron", "--permission", "view_report").get("/token"))
    assert (shown["name"], shown["permissions"]) == ("Cron", ["view_report"])
    for arguments, why in [
        (["nobody"], "no account"),
        (["ada"], "no staff role"),
        (["mod", "--permission", "reveal_fleets"], "cannot give"),
        (["mod", "--days", "0"], "--days"),
    ]:
        with pytest.raises(CommandError, match=why):
            by_command(api, *arguments)


def test_it_can_do_nothing_that_needs_a_players_scope(api, root):
    player = Player(api.http, root.script().token)
    scoped = [route for route, operation in operations().items() if "` scope." in operation["description"]]
    assert len(scoped) > 50
    for method, template in scoped:
        assert problem(player.request(method, path_of(template))) == (403, "missing_scope"), template


@pytest.mark.parametrize("how", ["role", "expiry", "revoked", "password", "all tokens"])
def test_it_dies_for_good(root, mod, script, how):
    token = Token.objects.filter(id=ok(script.get("/token"))["id"])
    match how:
        case "role":
            for role in ("Operator", "Moderator"):
                root.did("set_roles", mod.player, roles=[Group.objects.get(name=role).id])
        case "expiry":
            token.update(expires_at=timezone.now())
        case "revoked":
            root.client.post(f"/admin/accounts/token/{token.get().id}/revoke_token/", {"reason": "Leaked"})
        case "password":
            ok(
                mod.player.put(
                    "/me/password", {"current_password": PASSWORD, "password": "another long phrase"}
                )
            )
        case _:
            root.did("revoke_tokens", mod.player)
    assert problem(script.get("/games")) == (401, "not_authenticated")


def test_no_token_leads_into_the_admin(root, mod):
    reply = root.script().do("/accounts/mod/set_password", password="another long phrase")
    assert problem(reply) == (403, "not_permitted")
