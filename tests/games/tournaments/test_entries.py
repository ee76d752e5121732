"""Making a tournament, and getting in and out of it."""

from datetime import timedelta

import pytest
from django.utils import timezone

from core.sql import database_time
from games.models import Tournament
from games.tournaments.actions.settings import MAX_UNFINISHED
from tests.games.staff.staff import Staff, audit
from tests.support.players import PASSWORD, errors, ok, problem
from tests.support.races import at_once
from tests.support.tournaments import Cup, run_the_pass

CUP = {"name": "The cup", "format": "swiss"}


def soon(**span):
    return (timezone.now() + timedelta(**span)).isoformat()


def listed(player, path, **query):
    return [each["id"] for each in ok(player.get(path, **query))["results"]]


def test_a_name_and_a_format_are_enough(ada):
    made = ok(ada.post("/tournaments", {"name": " Class\n 7b ", "format": "Round Robin"}), 201)
    assert made | {"id": None, "created_at": None} == {
        **dict.fromkeys(["id", "rounds", "starts_at", "winner", "created_at", "started_at", "ended_at"]),
        **dict.fromkeys(["resting_until", "minutes", "ends_at", "repeat", "time_zone", "series", "pause"]),
        **dict.fromkeys(["awaits_next_round", "paused", "removed", "sitting_out"], False),
        **dict.fromkeys(["sitting_out_because", "club"]),
        "description": "",
        "co_organisers": [],
        "next_round": "automatic",
        "takes_entries": True,
        "name": "Class 7b",
        "organiser": "ada",
        "format": "round_robin",
        "ruleset": "classic",
        "rules": ada.look(ada.create())["rules"],
        "options": {"after_hit": "alternate", "timer": "normal", "first_shot": "random", "computer": None},
        "kind": "any",
        "games_per_match": 1,
        "games_at_once": 1,
        "max_players": 128,
        "visibility": "public",
        "rated": False,
        "status": "open",
        "cancellation": None,
        "has_winner": False,
        "you_may": ["start", "remove", "cancel", "rename", "edit", "appoint"],
        "round": 0,
        "entrants": 0,
        "entered": False,
        "withdrawn": False,
    }


@pytest.mark.parametrize(
    ("asked", "wrong"),
    [
        ({"name": " "}, ("name", "blank")),
        ({"name": "a\x1b[2J"}, ("name", "control_character")),
        ({"format": "ladder"}, ("format", "invalid_choice")),
        ({"games_per_match": 0}, ("games_per_match", "min_value")),
        ({"games_per_match": 1001}, ("games_per_match", "max_value")),
        ({"kind": "human", "games_per_match": 26}, ("games_per_match", "max_value")),
        ({"format": "knockout", "rounds": 3}, ("rounds", "conflict")),
        ({"options": {"timer": "off"}}, ("options.timer", "conflict")),
        ({"options": {"computer": "easy"}}, ("options.computer", "conflict")),
        ({"format": "arena"}, ("minutes", "required")),
        ({"minutes": 30}, ("minutes", "conflict")),
        ({"format": "arena", "minutes": 30, "games_per_match": 2}, ("games_per_match", "conflict")),
        ({"format": "arena", "minutes": 30, "options": {"timer": "daily"}}, ("options.timer", "conflict")),
        ({"repeat": "weekly", "time_zone": "UTC"}, ("starts_at", "required")),
        ({"time_zone": "../etc/passwd"}, ("time_zone", "unknown_zone")),
        ({"description": "a\x1b[2J"}, ("description", "control_character")),
        ({"max_players": 1}, ("max_players", "min_value")),
        ({"max_players": 1025}, ("max_players", "max_value")),
        (
            {"format": "round_robin", "games_per_match": 1000, "max_players": 11},
            ("max_players", "too_many_games"),
        ),
        ({"starts_at": "2020-01-01T00:00:00Z"}, ("starts_at", "in_the_past")),
        ({"starts_at": "2099-01-01T18:00:00"}, ("starts_at", "no_offset")),
        ({"starts_at": "2099-01-01"}, ("starts_at", "no_offset")),
        ({"starts_at": "9999-12-31T23:59:59Z"}, ("starts_at", "too_late")),
    ],
)
def test_bad_settings_are_named_and_make_nothing(ada, asked, wrong):
    assert errors(ada.post("/tournaments", {**CUP, **asked})) == [wrong]
    assert not Tournament.objects.exists()


def test_the_places_are_by_default_as_many_as_the_limit_on_games_allows(ada):
    assert Cup(ada, format="round_robin", games_per_match=1000).look()["max_players"] == 10
    assert Cup(ada, format="swiss", games_per_match=20).look()["max_players"] == 512
    assert Cup(ada, format="knockout").look()["max_players"] == 1024


def test_a_key_gives_one_tournament_even_in_a_race(ada):
    def make(body=CUP, path="/tournaments"):
        return ada.post(path, body, headers={"Idempotency-Key": "k"})

    assert len({ok(made, 201)["id"] for made in at_once(make, make, make)}) == 1
    assert problem(make({**CUP, "rounds": 2})) == problem(make({}, "/games")) == (422, "idempotency_mismatch")


def test_an_organiser_has_only_so_many_unfinished(ada):
    cups = [Cup(ada) for _ in range(MAX_UNFINISHED)]
    assert problem(ada.post("/tournaments", CUP)) == (409, "too_many_tournaments")
    ok(cups[0].act(ada, "cancel"))
    Cup(ada)


def test_only_staff_make_one_rated_and_it_is_audited(api, ada):
    rated = {**CUP, "rated": True}
    assert problem(ada.post("/tournaments", rated)) == (403, "staff_only")
    mod = Staff(api.account("mod"), "Moderator").player
    assert errors(mod.post("/tournaments", {**rated, "visibility": "private"})) == [("rated", "conflict")]
    assert ok(mod.post("/tournaments", rated))["rated"]
    assert [entry[:2] for entry in audit()] == [("mod", "make_rated")]


def test_entering_and_withdrawing_are_safe_to_repeat(ada, bob):
    cup = Cup(ada)
    for verb, entered in (
        ("withdraw", 0),
        ("join", 1),
        ("join", 1),
        ("withdraw", 0),
        ("withdraw", 0),
        ("join", 1),
    ):
        seen = ok(cup.act(bob, verb))
        assert (seen["entered"], seen["entrants"], seen["withdrawn"]) == (entered, entered, False)


def test_the_wrong_kind_of_account_is_refused(api, ada):
    bot = api.account(kind="bot")
    assert problem(Cup(ada, kind="human").act(bot, "join")) == (403, "wrong_kind")
    assert problem(Cup(ada, kind="bot").act(ada, "join")) == (403, "wrong_kind")
    assert problem(Cup(ada, [ada, bot]).act(api.guest(), "join")) == (403, "account_required")


def test_the_last_place_goes_to_one_of_those_who_race_for_it(api, ada):
    cup, rivals = Cup(ada, [ada], max_players=2), [api.account() for _ in range(4)]
    replies = at_once(*(lambda rival=rival: cup.act(rival, "join") for rival in rivals))
    assert [problem(reply) for reply in replies if reply.is_error] == [(409, "tournament_full")] * 3
    assert len(cup.standings()) == 2


def test_someone_who_is_removed_cannot_come_back(ada, bob, eve):
    cup = Cup(ada, [bob, eve])
    assert problem(cup.act(eve, "withdraw", username="bob")) == (403, "not_organiser")
    assert errors(cup.act(ada, "withdraw", username="nobody")) == [("username", "unknown_player")]
    for _ in range(2):
        assert ok(cup.act(ada, "withdraw", username=" BOB "))["entrants"] == 1
    assert problem(cup.act(bob, "join")) == (403, "entry_refused")
    assert [(event["type"], event["reason"]) for event in bob.news()] == [("tournament_withdrawn", "removed")]
    assert ok(cup.act(eve, "withdraw", username="eve"))["entrants"] == 0


def test_only_the_organiser_starts_and_cancels_and_may_repeat_it(api, ada, bob, eve):
    cup = Cup(ada, [bob], format="knockout")
    assert problem(cup.act(bob, "start")) == problem(cup.act(bob, "cancel")) == (403, "not_organiser")
    assert problem(cup.act(ada, "start")) == (409, "too_few_entrants")
    ok(cup.act(eve, "join"))
    started = at_once(lambda: ok(cup.act(ada, "start")), lambda: ok(cup.act(ada, "start")))
    assert [(each["status"], each["round"], each["rounds"]) for each in started] == [("running", 1, 1)] * 2
    assert problem(cup.act(api.account(), "join")) == (409, "wrong_phase")
    assert ok(cup.act(bob, "join"))["entered"]

    [game] = cup.advance().live()
    assert [ok(cup.act(ada, "cancel"))["status"] for _ in range(2)] == ["cancelled"] * 2
    assert problem(cup.act(ada, "start")) == (409, "wrong_phase")
    assert [match["status"] for match in cup.advance().matches()] == ["cancelled"]
    assert bob.look(game)["status"] == "aborted"
    assert Tournament.objects.get().due_at is None
    told = [(event["type"], event.get("status")) for event in ada.news()]
    assert told == [("tournament_started", None), ("tournament_ended", "cancelled")]


def test_it_starts_at_its_time_or_is_cancelled_for_want_of_entrants(ada, bob):
    full, empty = Cup(ada, [ada, bob], starts_at=soon(hours=2)), Cup(ada, [ada], starts_at=soon(hours=2))
    run_the_pass()
    assert (full.look()["status"], empty.look()["status"]) == ("open", "open")
    Tournament.objects.update(starts_at=database_time())
    assert (full.advance().look()["status"], empty.advance().look()["status"]) == ("running", "cancelled")


def test_one_that_nobody_can_or_will_start_is_cancelled(ada, bob, eve):
    orphan, stale = Cup(ada, [bob, eve]), Cup(bob, [bob, eve])
    ok(ada.delete("/me", {"password": PASSWORD}))
    Tournament.objects.filter(id=stale.id).update(created_at=timezone.now() - timedelta(days=91))
    assert [cup.advance().look(bob)["status"] for cup in (orphan, stale)] == ["cancelled"] * 2
    assert orphan.look(bob)["organiser"] is None


def test_lists_leave_out_private_ones_and_their_games_but_the_link_opens_all(api, ada, bob, eve):
    public, private = Cup(ada), Cup(ada, [bob, eve], visibility="private").start()
    assert listed(api, "/tournaments") == listed(bob, "/tournaments", status="open") == [public.id]
    assert listed(ada, "/me/tournaments") == [private.id, public.id]
    assert listed(bob, "/me/tournaments") == listed(ada, "/me/tournaments", status="running") == [private.id]
    assert listed(api, "/games") == listed(api, "/players/bob/games") == []
    [game] = private.live()
    assert (private.look(api)["id"], api.look(game)["tournament"]) == (private.id, private.id)
    assert [player["fleet"] for player in ada.look(game)["players"]] == [None, None]


def test_the_csv_has_a_row_for_each_entrant_and_no_formula(api, ada):
    cup = Cup(ada, [api.account("-2-3"), ada, api.account("zed")], format="round_robin", name="=1+1")
    cup.start().play_out()
    response = api.get(f"{cup.path}/standings.csv")
    assert response.headers["Content-Disposition"] == f'attachment; filename="standings-{cup.id}.csv"'
    assert response.text.split("\r\n") == [
        "rank,username,points,sonneborn_berger,games,wins,win_share,win_share_low,win_share_high,"
        "mean_shots,withdrawn,seed",
        "1,'-2-3,2,1,2,2,1,0.3424,1,,false,1",
        "2,ada,1,0,2,1,0.5,0.0945,0.9055,,false,2",
        "3,zed,0,0,2,0,0,0,0.6576,,false,3",
        "",
    ]
