"""Managed accounts: making them, signing in to them, and what they and their leaders can do."""

import csv
import io
import re
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db.models import F
from seabattle_client import verify_record

from accounts.models import Account, LastSeen
from accounts.tasks import clear_old_rows
from core.rate_limits import LIMITS
from games.staff.actions.site import make_invite
from tests.games.api.test_costs import round_trips
from tests.games.players.test_your_data import whole_database
from tests.support.clubs import Class, challenge, signed_in, win
from tests.support.players import PASSWORD, errors, ok, problem
from tests.support.races import at_once

NAMES = ["Zoë", "José", "Li", "Mary Ann", "مريم", "李", "Max", "Max", "علی\u200cمحمد", "O'Brien"]


def test_a_list_of_names_in_any_script_becomes_accounts_that_sign_in(ada):
    club = Class(ada, [" Zoe\u0308\u00a0", "\u202eJosé\u200f", *NAMES[2:]])
    assert [card["name"] for card in club.cards] == NAMES
    assert all(re.fullmatch(r"[a-z]+-[a-z]+-\d{6}", card["username"]) for card in club.cards)
    assert [(each.account["name"], each.account["managed_by"]) for each in club.pupils()] == [
        (name, club.id) for name in NAMES
    ]
    assert club.cards[0]["sign_in_code"].replace("-", "") not in whole_database().replace("-", "")


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("", "blank"),
        ("--", "no_letter"),
        ("Zo\ufffd", "garbled"),
        ("a" * 81, "max_length"),
        ("a\x07", "control_character"),
        (7, "invalid"),
    ],
)
def test_one_bad_name_makes_nobody(ada, name, code):
    assert errors(Class(ada, ()).add(["Li", name])) == [("names[1]", code)]
    assert Account.objects.count() == 1


def test_a_retry_gives_the_same_members_and_their_codes_unless_replaced(ada):
    club = Class(ada, ())
    first, again = (ok(reply, 201)["members"] for reply in at_once(*[lambda: club.add(NAMES, "once")] * 2))
    assert (first, Account.objects.count()) == (again, 11)
    ok(ada.post(f"{club.path}/members/{first[0]['username']}/code"))
    assert ok(club.add(NAMES, "once"))["members"] == [{**first[0], "sign_in_code": None}, *first[1:]]
    assert problem(club.add(["Li"], "once"))[1] == "idempotency_mismatch"


def test_two_hundred_cost_as_many_round_trips_as_two(ada):
    club = Class(ada, ())
    assert len({round_trips(lambda size=size: ok(club.add(["Li"] * size))) for size in (2, 200)}) == 1
    assert errors(club.add(["Li"] * 201)) == [("names", "max_length")]


def test_a_code_is_read_as_a_child_types_it_and_a_whole_rooms_slips_lock_nobody_out(api, ada):
    code = Class(ada).cards[0]["sign_in_code"]
    for _ in range(30 * 5):
        assert problem(api.post("/tokens", {"sign_in_code": "AAAA-AAAA-AAAA"})) == (
            401,
            "invalid_credentials",
        )
    wide = "".join(chr(ord(each) + 0xFEE0) for each in code)
    for typed in (
        code.lower(),
        code.replace("-", ""),
        code.replace("-", " \u2013 "),
        wide,
        f"http://x/#/card?code={code}",
    ):
        assert signed_in(api.http, typed).account["name"] == "Zoë"
    assert "this has 11" in api.post("/tokens", {"sign_in_code": code[:-1]}).json()["detail"]
    assert "No code has a O" in api.post("/tokens", {"sign_in_code": "o" + code[1:]}).json()["detail"]
    assert errors(api.post("/tokens", {"sign_in_code": code, "username": "ada"})) == [
        ("sign_in_code", "conflict")
    ]
    assert errors(api.post("/tokens", {"username": "ada"})) == [("password", "required")]


def test_past_the_limit_a_right_code_tells_a_guesser_nothing(api, ada, monkeypatch):
    monkeypatch.setitem(LIMITS, "sign_in_codes", LIMITS["sign_in_codes"]._replace(most=1))
    codes = ["AAAA-AAAA-AAAA", Class(ada).cards[0]["sign_in_code"]]
    assert [api.post("/tokens", {"sign_in_code": code}).status_code for code in codes] == [401, 429]


def test_a_new_code_signs_the_old_one_out(api, ada):
    club = Class(ada)
    zoe, jose = club.pupils()
    card = ok(ada.post(club.at(zoe, "/code")))
    assert (zoe.get("/me").status_code, jose.get("/me").status_code) == (401, 200)
    assert problem(api.post("/tokens", {"sign_in_code": club.cards[0]["sign_in_code"]}))[0] == 401
    assert signed_in(api.http, card["sign_in_code"]).username == zoe.username


def test_members_are_sign_ups(api, ada, monkeypatch):
    club, invite = Class(ada, ()), make_invite(None, 1, "For a class", 3)
    call_command("site", "--sign-ups", "closed")
    assert problem(club.add(["Li"], invite_code=invite.code))[1] == "sign_ups_closed"
    call_command("site", "--sign-ups", "invite")
    for refused in (club.add(["Li"]), club.add(["Li"] * 4, invite_code=invite.code)):
        assert problem(refused)[1] == "sign_ups_closed"
    ok(club.add(["Li"] * 3, invite_code=invite.code))
    assert problem(club.add(["Li"], invite_code=invite.code))[1] == "sign_ups_closed"

    call_command("site", "--sign-ups", "open")
    monkeypatch.setitem(LIMITS, "sign_ups", LIMITS["sign_ups"]._replace(most=5))
    assert club.add(["Li"] * 6).json()["limit"] == "sign_ups"
    ok(club.add(["Li"] * 5))
    assert api.post("/accounts", {"username": "one-more", "password": PASSWORD}).json()["limit"] == "sign_ups"


def test_a_managed_account_plays_its_clubmates_and_the_computer_and_nothing_else(api, ada, eve):
    club, other = Class(ada), Class(eve, visibility="public")
    zoe, jose = club.pupils()
    assert zoe.look(zoe.create())["status"] == "placing"
    assert [each["name"] for each in zoe.look(challenge(zoe, jose))["players"]] == ["Zoë", "José"]
    assert errors(zoe.post("/games", {"invite": "eve"})) == [("invite", "challenge_refused")]
    assert problem(zoe.act(eve.create(opponent="player"), "join")) == (403, "challenge_refused")
    assert errors(zoe.post("/games", {"invite": other.cards[0]["username"]})) == [
        ("invite", "unknown_player")
    ]
    refused = [
        zoe.put("/queue"),
        zoe.post("/webhooks", {"url": "https://bot.invalid/hook"}),
        zoe.post("/apps", {"name": "Mine", "redirect_uris": ["http://127.0.0.1/"]}),
        zoe.put("/me/email", {"email": "zoe@mail.invalid", "password": PASSWORD}),
        zoe.put("/me/password", {"current_password": "x", "password": PASSWORD}),
        zoe.delete("/me"),
        zoe.post("/clubs", {"name": "Mine"}),
        zoe.post(f"{other.path}/join", {"code": other.made["code"]}),
        zoe.post(f"{club.path}/leave"),
    ]
    assert {problem(reply) for reply in refused} == {(403, "account_required")}


def test_the_club_sees_names_wherever_a_member_appears_but_no_live_fleet(ada):
    club = Class(ada)
    zoe, jose = club.pupils()
    game = zoe.create(invite=jose.username)
    assert (jose.news()[0]["name"], ada.look(game)["invite_name"]) == ("Zoë", "José")
    ok(jose.act(game, "join"))
    assert [(each["name"], each["fleet"]) for each in ada.look(game)["players"]] == [
        ("Zoë", None),
        ("José", None),
    ]
    assert [event["player"]["name"] for event in ada.events(game)[:2]] == ["Zoë", "José"]
    ok(jose.act(game, "leave"))
    verify_record(ok(ada.get(f"/games/{game}/record")))
    ok(ada.patch(club.at(zoe), {"name": "Zoë M."}))
    assert ok(jose.get(f"/players/{zoe.username}/games"))["results"][0]["players"][0]["name"] == "Zoë M."
    assert ok(jose.get(f"/players/{zoe.username}"))["record"] == {"wins": 1, "losses": 0}
    for typed in (zoe.username, zoe.username.partition("-")[2]):
        assert [each["name"] for each in ok(jose.get("/players", q=typed))["results"]] == ["Zoë M."]


def test_a_leader_manages_only_what_the_club_made(ada, bob):
    club, second, others = Class(ada), Class(ada, ()), Class(bob)
    club.admit(bob)
    refused = [ada.post(club.at(bob, route)) for route in ("/code", "/release")]
    refused += [ada.patch(club.at(bob), change) for change in ({"name": "Robert"}, {"club": second.id})]
    assert {problem(reply) for reply in refused} == {(403, "not_managed")}
    assert problem(ada.post(club.at(others.pupils()[0], "/code")))[0] == 404
    zoe = club.pupils()[0]
    assert errors(ada.patch(club.at(zoe), {"name": "Changed", "club": others.id})) == [
        ("club", "unknown_club")
    ]
    assert ok(zoe.get("/me"))["name"] == "Zoë"


def test_a_member_moves_to_next_years_class_with_their_games_and_their_card(api, ada):
    club, next_year = Class(ada), Class(ada, ["Li"])
    zoe, jose = club.pupils()
    game = win(zoe, jose)
    moved = ok(ada.patch(club.at(zoe), {"club": next_year.id}))
    assert (moved["club"], moved["wins"]) == (next_year.id, 1)
    challenge(signed_in(api.http, club.cards[0]["sign_in_code"]), next_year.pupils()[0])
    assert [(each["username"], each.get("name")) for each in jose.look(game)["players"]] == [
        (None, None),
        (jose.username, "José"),
    ]
    assert problem(jose.act(game, "rematch"))[1] == "wrong_phase"
    assert ok(next_year.pupils()[0].get(f"/players/{zoe.username}/games", status="finished"))["results"] == []


def test_a_released_member_chooses_a_password_and_keeps_their_games(api, ada, eve):
    club = Class(ada)
    (zoe, jose), elsewhere = club.pupils(), club.pupils()[0]
    game, chosen = win(zoe, jose), {"username": "zoe", "password": PASSWORD}
    assert ok(ada.post(club.at(zoe, "/release")))["released"]
    assert not ok(ada.delete(club.at(zoe, "/release")))["released"]
    assert not ok(zoe.get("/me"))["released"]
    ok(ada.post(club.at(zoe, "/release")))
    assert eve.get(f"/players/{zoe.username}").status_code == 404

    own = ok(zoe.post("/accounts", chosen), 201)["account"]
    assert (own["id"], "name" in own, "Zoë" in whole_database()) == (zoe.account["id"], False, False)
    assert (zoe.look(game)["you"], elsewhere.get("/me").status_code) == (0, 401)
    ok(api.post("/tokens", chosen))
    assert problem(api.post("/tokens", {"sign_in_code": club.cards[0]["sign_in_code"]}))[0] == 401
    assert problem(ada.post(f"{club.path}/members/zoe/code"))[1] == "not_managed"
    assert (ok(eve.get("/players/zoe/games"))["results"], eve.get(f"/games/{game}").status_code) == ([], 404)


def test_only_leaders_see_the_last_visit_and_it_is_kept(ada):
    club = Class(ada)
    zoe = signed_in(ada.http, club.cards[0]["sign_in_code"])
    LastSeen.objects.update(at=F("at") - timedelta(days=9))
    clear_old_rows()
    assert [bool(row["last_seen_at"]) for row in club.rows("members")] == [False, True, False]
    assert not any(row["last_seen_at"] for row in club.rows("members", zoe))


def test_no_name_becomes_a_formula(ada):
    names = ["=1+1", "+a", "-a", "@SUM(A1)", "a;=1+1", 'Zoë "Z", M', "Anne-Marie"]
    sheet = ada.get(f"{Class(ada, names).path}/members.csv").content
    assert sheet.startswith(b"\xef\xbb\xbfname,username,role,managed,games,wins,last_seen_at\r\n,ada,leader")
    assert [row["name"] for row in csv.DictReader(io.StringIO(sheet.decode("utf-8-sig")))][1:] == [
        "'=1+1",
        "'+a",
        "'-a",
        "'@SUM(A1)",
        "a;'=1+1",
        *names[-2:],
    ]
