"""A club's own tournaments."""

import csv
from datetime import UTC, datetime, timedelta

from accounts.models import Membership
from tests.support.clubs import Class, club_cup
from tests.support.players import PASSWORD, ok, problem
from tests.support.tournaments import Cup


def fault(reply):
    [error] = reply.json()["errors"]
    return error["field"], error["code"]


def test_only_a_leader_makes_one_and_it_stays_private_and_the_clubs(ada, bob):
    club, asked = Class(ada), {"name": "The cup", "format": "swiss"}
    club.admit(bob)
    assert fault(bob.post("/tournaments", {**asked, "club": club.id})) == ("club", "unknown_club")
    assert problem(club.pupils()[0].post("/tournaments", asked)) == (403, "account_required")
    public = {**asked, "club": club.id, "visibility": "public"}
    assert fault(ada.post("/tournaments", public)) == ("visibility", "conflict")
    cup = Cup(ada, [bob], club=club.id)
    assert (cup.look()["visibility"], cup.look()["club"]) == ("private", club.id)
    assert fault(cup.edit(visibility="public")) == ("visibility", "conflict")
    assert fault(cup.edit(club=None)) == fault(Cup(ada).edit(club=club.id)) == ("club", "fixed")
    assert ok(cup.edit(club=club.id, name="Ours"))["name"] == "Ours"
    assert [each["id"] for each in ok(bob.get("/tournaments", club=club.id))["results"]] == [cup.id]
    assert cup.id not in bob.get("/tournaments").text


def test_every_leader_organises_it_even_when_its_maker_has_left(ada, bob, eve):
    club = Class(ada)
    club.admit(bob)
    cup = club_cup(club, club.pupils())
    assert problem(ada.put(f"{cup.path}/organisers/eve"))[1] == "entry_refused"
    assert problem(cup.act(bob, "start")) == (403, "not_organiser")
    ok(ada.patch(club.at(bob), {"role": "leader"}))
    ok(ada.post(f"{club.path}/leave"))
    assert problem(cup.act(ada, "cancel"))[0] == 404
    assert ["start" in each["you_may"] for each in ok(bob.get("/me/tournaments"))["results"]] == [True]
    assert ok(cup.act(bob, "start"))["status"] == "running"


def test_a_series_passes_to_another_leader_when_its_maker_goes(ada, bob, eve):
    club = Class(ada)
    club.admit(bob, eve)
    ok(ada.patch(club.at(eve), {"role": "leader"}))
    tomorrow = (datetime.now(UTC) + timedelta(days=1)).isoformat()
    cup = club_cup(club, club.pupils(), starts_at=tomorrow, repeat="weekly", time_zone="UTC")
    ok(ada.request("DELETE", "/me", {"password": PASSWORD}))
    seen = cup.advance().look(eve)
    assert (seen["status"], seen["organiser"]) == ("open", eve.username)
    ok(eve.put(f"{cup.path}/organisers/{bob.username}"))
    cup.reach_its_time()
    following = ok(eve.get(f"/series/{seen['series']}"))["next"]
    assert ok(eve.get(f"/tournaments/{following}"))["organiser"] == eve.username


def test_a_leader_enters_managed_members_all_or_none_and_nobody_else(ada, bob):
    club, other = Class(ada, ["Zoë", "José", "Li", "Max"]), Class(ada, ["Ann"])
    club.admit(bob)
    zoe, jose, li, max_ = (card["username"] for card in club.cards)
    cup, pupil = Cup(ada, club=club.id, max_players=3), club.pupils()[0]

    def enter(*usernames, by=ada):
        return cup.act(by, "entrants", usernames=usernames)

    assert problem(enter(zoe, by=bob)) == (403, "not_leader")
    assert problem(enter(zoe, "bob")) == (403, "not_managed")
    assert fault(enter(zoe, other.cards[0]["username"])) == ("usernames", "unknown_player")
    assert problem(enter(zoe, jose, li, max_)) == (409, "tournament_full")
    assert (
        problem(Cup(ada, club=club.id, kind="bot").act(ada, "entrants", usernames=[zoe]))[1] == "wrong_kind"
    )
    assert problem(Cup(ada, club=other.id).act(pupil, "join"))[0] == 404
    assert cup.look()["entrants"] == 0
    assert [ok(enter(zoe, zoe.upper(), jose))["entrants"] for _ in "12"] == [2, 2]
    assert [event["change"] for event in ok(pupil.get("/me/events", after=0))["events"]] == ["entered"]

    cup.start()
    ok(enter(zoe, li))
    assert [(each["change"], each["name"]) for each in cup.history()] == [("entered_late", "Li")]
    ok(cup.act(ada, "withdraw", username=li))
    assert problem(enter(li))[1] == "entry_refused"


def test_members_see_names_wherever_an_entrant_appears_and_none_becomes_a_formula(web):
    ada, bob = web.api.account(), web.api.account()
    club = Class(ada, ["=Zoë()", "مريم"])
    club.admit(bob)
    zoe, _ = pupils = club.pupils()
    cup = club_cup(club, pupils).start()
    assert [row["name"] for row in ok(ada.get(f"{cup.path}/attendance"))["results"]] == ["=Zoë()", "مريم"]
    [match] = cup.matches()
    assert dict(zip(match["players"], match["names"], strict=True))[zoe.username] == "=Zoë()"
    cup.play_out(loser=lambda names: next(name for name in names if name != zoe.username))
    assert cup.look(bob)["winner_name"] == "=Zoë()"
    sheet = bob.get(f"{cup.path}/standings.csv").content.decode("utf-8-sig")
    assert [row["name"] for row in csv.DictReader(sheet.splitlines())] == ["'=Zoë()", "مريم"]

    # To those who stay behind, someone who has moved on is like a deleted account.
    ok(ada.patch(club.at(zoe), {"club": Class(ada, names=()).id}))
    for route in ("", "/standings", "/standings.csv", "/matches", "/records"):
        assert zoe.username in ada.get(cup.path + route).text
        assert [each for each in (zoe.username, "Zoë") if each in bob.get(cup.path + route).text] == []


def test_its_games_are_the_clubs_even_between_two_with_their_own_accounts(api, ada, bob):
    club = Class(ada, names=(), visibility="public")
    club.admit(bob)
    cup = Cup(ada, [ada, bob], club=club.id).start()
    assert [game["id"] for game in club.rows("games")] == cup.live() != []
    assert club.rows("games", api) == []
    cup.play_out()
    assert [[row["wins"] for row in club.rows("leaderboard", who)] for who in (bob, api)] == [[1, 0], [0, 0]]


def test_whoever_goes_is_withdrawn_and_can_be_entered_again(ada):
    club = Class(ada, ["Zoë", "José", "Li", "Max"])
    zoe, jose, *_ = pupils = club.pupils()
    running, coming = club_cup(club, pupils).start(), club_cup(club, pupils)
    ok(ada.delete(club.at(zoe)))
    assert (running.withdrawn(), coming.look()["entrants"]) == ({zoe.username}, 3)
    assert running.advance().match_of(zoe.username)["status"] == "finished"
    ok(ada.post(club.at(zoe, "/restore")))
    ok(running.act(ada, "entrants", usernames=[zoe.username]))
    assert running.withdrawn() == set()

    # As if the process had died between the removal and what follows it.
    Membership.objects.filter(account=jose.account["id"]).update(removed_at=datetime.now(UTC))
    assert running.advance().withdrawn() == {jose.username}
    assert ok(coming.act(ada, "start"))["entrants"] == 2


def test_a_series_keeps_its_club_which_says_what_is_next_and_closing_it_cancels_them(api, ada):
    club = Class(ada, visibility="public")
    tomorrow = (datetime.now(UTC) + timedelta(days=1)).isoformat()
    cup = club_cup(club, club.pupils(), starts_at=tomorrow, repeat="weekly", time_zone="UTC").reach_its_time()
    following = ok(ada.get(f"/series/{cup.look()['series']}"))["next"]
    assert ok(ada.get(f"/tournaments/{following}"))["club"] == club.id
    assert [ok(who.get(club.path))["next_tournament"] for who in (ada, api)] == [cup.id, None]
    cup.play_out()
    assert ok(ada.get(club.path))["next_tournament"] == following

    ok(ada.delete(club.path))
    assert ok(ada.post(f"{club.path}/restore"))["next_tournament"] is None
    assert ok(ada.get(f"/tournaments/{following}"))["cancellation"] == "club_closed"
