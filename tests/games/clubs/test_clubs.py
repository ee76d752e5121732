"""Making, joining, leading and closing a club, and what its members have played."""

from datetime import timedelta

import pytest
from django.db.models import F

from accounts.models import Account, Club, Membership
from games.clubs import authority
from games.clubs.actions import clubs
from games.clubs.tasks import erase_the_removed
from tests.games.players.test_your_data import whole_database
from tests.support.clubs import Class, challenge, signed_in, win
from tests.support.players import PASSWORD, errors, ok, problem
from tests.support.races import at_once


def days_pass(days):
    Club.objects.update(closed_at=F("closed_at") - timedelta(days))
    Membership.objects.update(removed_at=F("removed_at") - timedelta(days))
    erase_the_removed()


def test_a_club_is_private_unless_said_and_its_code_lets_people_and_bots_in(api, ada, bob):
    club, bot = Class(ada, ()), api.account(kind="bot")
    assert (club.made["visibility"], club.made["role"], club.made["leaders"]) == (
        "private",
        "leader",
        ["ada"],
    )
    assert ok(bob.get("/clubs"))["results"] == []
    assert bob.get(club.path).text == bob.get("/clubs/none").text
    for asked in ({}, {"code": "WRONG"}, {"code": "é"}):
        assert problem(bob.post(f"{club.path}/join", asked)) == (403, "club_code_required")
    assert (
        problem(api.guest().post(f"{club.path}/join", {"code": club.made["code"]}))[1] == "account_required"
    )

    joined = ok(bob.post(f"{club.path}/join", {"code": " ".join(club.made["code"].lower())}))
    assert (joined["role"], joined["code"], joined["members"]) == ("member", None, 2)
    assert ok(ada.with_token(scopes=["read"]).get(club.path))["code"] is None
    code = ok(ada.post(f"{club.path}/code"))["code"]
    assert problem(bot.post(f"{club.path}/join", {"code": club.made["code"]}))[1] == "club_code_required"
    ok(bot.post(f"{club.path}/join", {"code": code}))
    ok(bob.post(f"{club.path}/leave"), 204)
    assert ([row["username"] for row in club.rows("members")], ok(bob.get("/me/clubs"))["results"]) == (
        ["ada", bot.username],
        [],
    )


def test_a_public_club_is_open_to_all_but_not_to_one_removed_nor_once_it_has_managed_members(
    api, ada, bob, eve
):
    club = Class(ada, (), visibility="public")
    assert [(row["id"], row["needs_code"]) for row in ok(api.get("/clubs"))["results"]] == [(club.id, False)]
    ok(bob.post(f"{club.path}/join"))
    ok(ada.delete(club.at(bob)))
    assert problem(bob.post(f"{club.path}/join"))[1] == "club_code_required"
    ok(club.add(["Zoë"]))
    assert problem(eve.post(f"{club.path}/join"))[1] == "club_code_required"
    assert [ok(each.get(club.path))["members"] for each in (eve, ada)] == [1, 2]
    changed = ok(ada.patch(club.path, {"visibility": "private", "description": "Tuesdays"}))
    assert (changed["name"], changed["description"], ok(api.get("/clubs"))["results"]) == (
        "Class 4b",
        "Tuesdays",
        [],
    )


def test_a_retry_makes_no_second_club(ada):
    first, again = (ok(ada.post("/clubs", {"name": "4b"}, headers={"Idempotency-Key": "k"})) for _ in "12")
    assert (again, Club.objects.count()) == (first, 1)


def test_a_club_always_keeps_a_leader(ada, bob):
    club = Class(ada)
    club.admit(bob)
    for refused in (
        ada.post(f"{club.path}/leave"),
        ada.delete(club.at(ada)),
        ada.patch(club.at(ada), {"role": "member"}),
    ):
        assert problem(refused) == (409, "last_leader")
    assert errors(ada.patch(club.at(club.pupils()[0]), {"role": "leader"})) == [("role", "conflict")]
    assert problem(bob.patch(club.at(bob), {"role": "leader"})) == (403, "not_leader")
    ok(ada.patch(club.at(bob), {"role": "leader"}))
    both = at_once(lambda: ada.post(f"{club.path}/leave"), lambda: bob.post(f"{club.path}/leave"))
    assert sorted(reply.status_code for reply in both) == [204, 409]


def test_closing_can_be_undone_for_30_days_and_then_leaves_nothing(api, ada, bob):
    club = Class(ada, description="Room nine")
    club.admit(bob)
    (zoe, _), code = club.pupils(), club.cards[0]["sign_in_code"]
    game = win(bob, zoe)
    ok(ada.delete(club.path), 204)
    assert (zoe.get("/me").status_code, bob.get(club.path).status_code) == (401, 404)
    assert problem(api.post("/tokens", {"sign_in_code": code})) == (401, "invalid_credentials")
    assert [row["id"] for row in ok(ada.get("/me/clubs", closed=True))["results"]] == [club.id]

    days_pass(29)
    assert ok(ada.post(f"{club.path}/restore"))["members"] == 4
    assert signed_in(api.http, code).look(game)["you"] == 1

    ok(ada.delete(club.path))
    days_pass(31)
    assert problem(ada.post(f"{club.path}/restore"))[0] == 404
    held = whole_database()
    assert [each for each in ("Zoë", zoe.username, "Class 4b", "Room nine") if each in held] == []
    assert (bob.look(game)["result"]["winner"], Account.objects.filter(deleted_at=None).count()) == (0, 2)


@pytest.mark.parametrize("another", [False, True])
def test_a_club_closes_when_its_last_leader_deletes_their_account(ada, bob, another):
    club = Class(ada)
    club.admit(bob)
    ok(ada.patch(club.at(bob), {"role": "leader" if another else "member"}))
    zoe = club.pupils()[0]
    ok(ada.delete("/me", {"password": PASSWORD}))
    assert (zoe.get("/me").status_code, Club.objects.get().closed_at is None) == (
        200 if another else 401,
        another,
    )


def test_a_removed_member_comes_back_with_their_card_or_is_erased_after_30_days(api, ada, bob):
    club = Class(ada)
    club.admit(bob)
    zoe, jose = club.pupils()
    win(zoe, jose)
    for member in (zoe, jose, bob):
        ok(ada.delete(club.at(member)), 204)
    assert zoe.get("/me").status_code == 401
    assert problem(api.post("/tokens", {"sign_in_code": club.cards[0]["sign_in_code"]}))[0] == 401
    assert [row["name"] for row in club.rows("members", removed=True)] == ["Zoë", "José", None]
    assert errors(ada.post("/games", {"invite": zoe.username})) == [("invite", "challenge_refused")]

    days_pass(29)
    assert ok(ada.post(club.at(zoe, "/restore")))["wins"] == 1
    days_pass(2)
    assert signed_in(api.http, club.cards[0]["sign_in_code"]).username == zoe.username
    assert (club.rows("members", removed=True), "José" in whole_database()) == ([], False)
    ok(bob.get("/me"))


def test_the_table_and_the_games_are_of_members_with_each_other(ada, bob, eve):
    club = Class(ada, ["Zoë", "José", "Li"])
    club.admit(bob)
    zoe, jose, li = club.pupils()
    live = challenge(jose, li)
    ended = [win(zoe, jose), win(zoe, li), win(ada, bob), win(jose, ada)]
    table = zoe.create(opponent="player")
    win(ada, eve), win(bob, ada, visibility="private"), ok(li.act(li.create(), "leave"))

    assert [
        (row["rank"], row["name"] or row["username"], row["wins"], row["losses"])
        for row in club.rows("leaderboard", li)
    ] == [(1, "Zoë", 2, 0), (2, "ada", 1, 1), (2, "José", 1, 1), (4, "Li", 0, 1), (4, "bob", 0, 1)]
    assert [(row["games"], row["wins"]) for row in club.rows("members")] == [
        (2, 2),
        (2, 2),
        (2, 1),
        (2, 0),
        (1, 0),
    ]
    listed, following = [], f"{club.path}/games?limit=1"
    while following:
        page = ok(li.get(following))
        listed, following = [*listed, *(game["id"] for game in page["results"])], page["next"]
    assert listed == [table, live, *ended[::-1]]


def test_the_caps(ada, bob, monkeypatch):
    monkeypatch.setattr(authority, "MAX_MEMBERS", 4)
    monkeypatch.setattr(clubs, "MAX_CLUBS", 1)
    club = Class(ada)
    assert problem(club.add(["Li", "Max"])) == (409, "club_full")
    ok(club.add(["Li"]))
    assert problem(bob.post(f"{club.path}/join", {"code": club.made["code"]}))[1] == "club_full"
    assert problem(ada.post("/clubs", {"name": "Another"})) == (409, "too_many_clubs")
