"""Search, follows, reports, and an account's own data."""

from collections import Counter
from datetime import timedelta
from ipaddress import ip_network

import orjson
import pytest
from django.utils import timezone

from accounts.models import Account, Block, Follow, FormerName, LastSeen, Preferences
from accounts.online import note_seen
from games.models import Seat
from games.players import your_data
from tests.games.staff.staff import Staff, audit, text_of
from tests.support import tasks
from tests.support.players import PASSWORD, errors, firing, ok, placing, problem
from tests.support.ranked import rated_win
from tests.support.service import eventually
from tests.support.streams import stream
from tests.support.tournaments import Cup

REPORTS = "/admin/games/report/"


@pytest.fixture
def mod(api):
    return Staff(api.account("mod"), "Moderator")


def names(player, path="/players", **query):
    page = ok(player.get(path, **query))
    found = page["results"]
    while page["next"]:
        page = ok(player.get(page["next"]))
        found += page["results"]
    return [row["username"] for row in found]


def test_players_are_found_by_the_start_of_a_name(api, ada, mod):
    for name in ("Adam", "a_b", "AxB", "nada"):
        api.account(name)
    api.account("ad-bot", kind="bot")
    mod.did("suspend", api.account("adder"))
    ok(api.account("admiral").delete("/me", {"password": PASSWORD}))
    api.guest()
    assert names(api, q=" AD", limit=2) == names(api, q="@ad") == ["ad-bot", "ada", "Adam"]
    assert (names(api, q="a_"), names(api, q="%"), names(api, q="é")) == (["a_b"], [], [])
    assert (names(api, kind="bot"), len(names(api))) == (["ad-bot"], 7)


def test_players_are_found_by_any_word_of_a_name_after_those_that_begin_so(api):
    for name in ("class-density", "Big_Density-2", "density", "density-density", "zed-dens", "lowdensity"):
        api.account(name, kind="human" if name == "zed-dens" else "bot")
    found = ["density", "density-density", "Big_Density-2", "class-density"]
    assert [names(api, q="density", limit=limit) for limit in (1, 2, 3, 50)] == [found] * 4
    assert (names(api, q="dens", kind="human"), names(api, q="density-2")) == (["zed-dens"], [found[2]])


def test_online_is_for_those_seen_lately_who_do_not_hide_it(api, ada, bob, eve):
    tasks.sync_house_bots()
    note_seen([player.account["id"] for player in (ada, bob, eve)])
    LastSeen.objects.filter(account=eve.account["id"]).update(at=timezone.now() - timedelta(minutes=1))
    ok(bob.put("/me/preferences", {"show_online": False}))
    assert names(api, online=True) == ["ada", "house-easy", "house-expert", "house-hard", "house-normal"]
    assert names(api, online=False) == ["bob", "eve"]
    assert [ok(api.get(f"/players/{name}"))["online"] for name in ("ada", "bob", "eve")] == [
        True,
        False,
        False,
    ]


def test_a_request_or_an_open_stream_puts_a_player_online(web):
    ada, bob = web.api.account("ada"), web.api.account("bob")
    ok(ada.get("/me"))
    eventually(lambda: names(web.api, online=True) == ["ada"], "ada to be online")
    with stream(bob, "/me/events"):
        eventually(lambda: names(web.api, online=True) == ["ada", "bob"], "bob to be online")
        LastSeen.objects.all().delete()
        web.router._last_seen._noted.clear()
        eventually(lambda: names(web.api, online=True) == ["bob"], "the stream alone to count")


def test_follows_show_who_is_online_and_their_public_games(ada, bob, eve):
    for name in ("bob", "EVE", "bob"):
        ok(ada.put(f"/me/follows/{name}"), 204)
    public = firing(bob, eve)
    placing(bob, eve, visibility="private")
    bob.create(opponent="player")
    note_seen([bob.account["id"], eve.account["id"]])
    ok(eve.put("/me/preferences", {"show_online": False}))
    rows = ok(ada.get("/me/follows"))["results"]
    assert [(row["username"], row["online"], row["playing"]) for row in rows] == [
        ("eve", False, []),
        ("bob", True, [public]),
    ]
    assert (ok(ada.get("/players/bob"))["following"], ok(bob.get("/players/ada"))["following"]) == (
        True,
        False,
    )
    for _ in range(2):
        ok(ada.delete("/me/follows/eve"), 204)
    assert names(ada, "/me/follows", limit=1) == ["bob"]
    assert (ada.put("/me/follows/ada").status_code, ada.put("/me/follows/nobody").status_code) == (422, 404)


@pytest.mark.parametrize(("action", "status"), [("act_on", "acted_on"), ("dismiss", "dismissed")])
def test_a_reporter_sees_what_became_of_a_report_and_the_player_never_does(ada, bob, mod, action, status):
    said = {"username": "bob", "reason": "cheating", "text": "<b>Never</b>\nmisses", "game": firing(ada, bob)}
    report = ok(ada.post("/reports", said), 201)
    assert report | said | {"status": "open"} == report == ok(ada.post("/reports", said))
    assert mod.found(REPORTS, q="bob", status="open") == [report["id"]]
    page = mod.page(f"{REPORTS}{report['id']}/")
    assert ("<b>Never" in page, "<b>Never</b> misses" in text_of(page, "report")) == (False, True)
    closings = [mod.client.post(f"{REPORTS}{report['id']}/{action}/", {"reason": "Looked"}) for _ in range(2)]
    assert ([each.status_code for each in closings], audit()) == ([302, 409], [("mod", action, "Looked")])
    assert [each["status"] for each in ok(ada.get("/me/reports"))["results"]] == [status]
    assert (
        ada.news()[-1] | {"type": "report_closed", "report": report["id"], "status": status} == ada.news()[-1]
    )
    assert report["id"] not in bob.get("/me/reports").text + bob.get("/me/events").text


def test_staff_do_not_see_a_report_on_themselves(api, ada, mod):
    report = ok(ada.post("/reports", {"username": "mod", "reason": "abuse"}))["id"]
    close = (f"{REPORTS}{report}/dismiss/", {"reason": "Unfounded"})
    assert Staff(api.account(), "Moderator").client.post(*close).status_code == 403
    assert (mod.found(REPORTS), mod.client.post(*close).status_code) == ([], 404)
    assert Staff(api.account(), superuser=True).client.post(*close).status_code == 302
    assert "Unfounded" not in mod.page("/admin/games/auditentry/")


def test_a_report_names_a_player_and_only_a_game_of_theirs_that_you_can_see(api, ada, bob, eve):
    def wrong(**said):
        return errors(ada.post("/reports", {"reason": "other", **said}))

    assert wrong() == wrong(game=placing(bob, eve)) == [("username", "required")]
    assert wrong(username="nobody") == [("username", "unknown_player")]
    assert wrong(username="ada") == [("username", "yourself")]
    private = placing(bob, eve, visibility="private")
    assert (
        wrong(username="bob", game=private) == wrong(username="bob", game="x") == [("game", "unknown_game")]
    )
    assert wrong(username="bob", game=placing(ada, eve)) == [("game", "conflict")]
    assert (
        ok(ada.post("/reports", {"reason": "abuse", "game": placing(ada, api.guest())}))["username"] is None
    )
    assert problem(api.guest().post("/reports", {"username": "bob", "reason": "name"}))[0] == 403


def test_an_account_downloads_all_that_is_held_and_nothing_of_others(web, monkeypatch, settings):
    settings.WEBHOOK_NETWORKS = [ip_network("127.0.0.0/8")]
    monkeypatch.setattr("accounts.data_parts.BATCH", 1)
    ada, bob, eve = (web.api.account(name) for name in ("ada", "bob", "eve"))
    rated_win(ada, bob)
    ok(ada.act(placing(ada, bob, visibility="private"), "leave"))
    live = firing(ada, bob)
    Seat.objects.filter(game=live, account=ada.account["id"]).update(version="v1")
    ok(Cup(ada).edit(name="Renamed"))
    ok(ada.get("/leaderboard", season="current"))
    ok(ada.post("/clubs", {"name": "4b"}))
    ada.with_token()
    ok(ada.post("/apps", {"name": "Mine", "redirect_uris": ["http://127.0.0.1/"]}))
    for one, other in ((ada, "eve"), (eve, "ada")):
        ok(one.put("/me/follows/bob"))
        ok(one.put(f"/me/blocks/{other}"))
        ok(one.post("/reports", {"username": other, "reason": "name", "text": f"About {other}"}))
    hook = ok(ada.post("/webhooks", {"url": "http://127.0.0.1:9/", "events": ["your_turn"]}))
    secret = hook["secret"]
    ok(ada.post(f"/webhooks/{hook['id']}/test"))
    ok(ada.post(f"/games/{bob.create(invite='ada')}/decline", {"reason": "Not today"}))
    FormerName.objects.create(name_hash="hash", account_id=ada.account["id"], username="adelaide")
    note_seen([ada.account["id"]])
    text = ada.get("/me/export").text
    lines = [orjson.loads(line) for line in text.splitlines()]
    counts = {"token": 2, "record": 2, "event": len(ada.news())}
    assert Counter(line["type"] for line in lines) == dict.fromkeys(your_data.PARTS, 1) | counts
    [game] = [line["data"] for line in lines if line["type"] == "live_game"]
    assert (game["id"], game["players"][1]["fleet"]) == (live, None)
    assert ("About eve" in text, "About ada" in text, ada.token in text) == (True, False, False)
    assert (secret in text, "Not today" in text, "adelaide" in text) == (False, True, True)


def test_deleting_an_account_removes_its_preferences_follows_and_blocks(ada, bob, eve):
    ties = [(ada, "follows", "bob"), (bob, "follows", "ada"), (ada, "blocks", "eve"), (eve, "blocks", "ada")]
    for one, links, other in ties:
        ok(one.put(f"/me/{links}/{other}"))
    ok(ada.put("/me/preferences", {"challenges": "nobody"}))
    note_seen([ada.account["id"]])
    ok(ada.delete("/me", {"password": PASSWORD}))
    assert [model.objects.count() for model in (Follow, Block, Preferences, LastSeen)] == [0] * 4


def test_a_report_on_an_idle_guest_does_not_stop_the_others_being_cleared(api, ada):
    reported, _ = api.guest(), api.guest()
    ok(ada.post("/reports", {"username": reported.account["id"], "reason": "other"}))
    Account.objects.update(created_at=timezone.now() - timedelta(days=8))
    tasks.clear_old_rows()
    assert [guest.id for guest in Account.objects.filter(kind="guest")] == [reported.account["id"]]
