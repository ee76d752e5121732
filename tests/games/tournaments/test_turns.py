"""No organiser's tournaments hold up another's, or fill the database."""

import pytest
from django.db.models import F

from core.rate_limits import LIMITS, clear_count
from core.sql import database_time
from games.models import Seat, Tournament
from games.tournaments import rounds
from games.tournaments.store import Busy
from tests.games.staff.staff import Staff
from tests.support.players import at_address
from tests.support.races import holding
from tests.support.tournaments import Cup, run_the_pass


def test_the_organisers_at_one_address_share_one_turn(api, ada, monkeypatch):
    crowd = [Cup(api.account()).id for _ in range(6)]
    own, visits = Cup(at_address(ada, "192.0.2.7")).id, []

    def advance(tournament_id):
        visits.append(tournament_id)
        return tournament_id == own and visits.count(own) < 3

    monkeypatch.setattr(rounds, "advance", advance)
    run_the_pass()
    assert (visits[:6].count(own), set(visits)) == (3, {own, *crowd})


def leave_again_and_again(cup, leaver):
    for _ in range(5):
        for game in cup.live():
            if leaver.username in cup.seated(game):
                cup.lose(game, leaver.username)
        cup.advance()
    return Seat.objects.filter(account=leaver.account["id"]).count()


def test_an_entrant_who_leaves_every_game_rests_and_nobody_else_does(api, ada, monkeypatch):
    monkeypatch.setitem(LIMITS, "abandoned_games", LIMITS["abandoned_games"]._replace(most=4))
    leaver, *others = [api.account(kind="bot") for _ in range(4)]
    cup = Cup(ada, [leaver, *others], games_per_match=100, games_at_once=2).start()
    assert (leave_again_and_again(cup, leaver), bool(cup.look()["resting_until"])) == (4, True)
    going_on = cup.live()[0]
    cup.lose(going_on, cup.seated(going_on)[0])
    assert (len(cup.advance().live()), len(Cup(ada, others[:2]).start().live())) == (2, 1)

    clear_count("abandoned_games", leaver.account["id"])
    assert (len(cup.advance().live()), cup.look()["resting_until"]) == (4, None)


def test_more_accounts_at_one_address_leave_no_more(api, ada, bob, monkeypatch):
    monkeypatch.setitem(LIMITS, "abandoned_from_address", LIMITS["abandoned_from_address"]._replace(most=4))
    left = []
    for organiser in (ada, bob):
        bots = [api.account(kind="bot") for _ in range(2)]
        left.append(leave_again_and_again(Cup(organiser, bots, games_per_match=100).start(), bots[0]))
    elsewhere = [at_address(api.account(kind="bot"), "192.0.2.7") for _ in range(2)]
    assert (left, len(Cup(ada, elsewhere).start().live())) == ([4, 0], 1)


def test_a_locked_entrant_puts_off_a_start_without_an_error(ada, bob):
    cup = Cup(ada, [ada, bob])
    Tournament.objects.update(starts_at=database_time())
    with (
        holding("SELECT FROM accounts_account WHERE id = %s FOR UPDATE", bob.account["id"]),
        pytest.raises(Busy),
    ):
        rounds.advance(cup.id)
    assert cup.advance().look()["status"] == "running"


def test_standings_that_were_published_with_an_aborted_game_stay_as_they_were(api, ada, bob):
    cup = Cup(ada, [ada, bob], games_per_match=2).start()
    Staff(api.account(), superuser=True).did("abort", cup.live()[0])
    assert [row["games"] for row in cup.play_out().standings()] == [1, 1]
    Tournament.objects.update(counts_aborted=True, revision=F("revision") + 1)
    assert [row["games"] for row in cup.standings()] == [2, 2]
