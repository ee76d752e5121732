"""No organiser's tournaments hold up another's, or fill the database."""

from core.rate_limits import LIMITS, forgive
from games.models import Game, Tournament
from games.tournaments import rounds
from tests.support.players import at_address
from tests.support.tournaments import Cup, run_the_pass


def test_the_organisers_at_one_address_share_one_turn(api, ada, monkeypatch):
    crowd = [Cup(api.account()).id for _ in range(6)]
    own, visits = Cup(at_address(ada, "192.0.2.7")).id, []

    def advance(tournament_id):
        visits.append(tournament_id)
        return tournament_id == own and visits.count(own) < 3

    monkeypatch.setattr(rounds, "advance", advance)
    monkeypatch.setattr(rounds, "SECONDS_A_PASS", 60)
    run_the_pass()
    assert (visits[:6].count(own), set(visits)) == (3, {own, *crowd})


def test_an_organiser_whose_games_are_all_left_rests_and_then_goes_on(api, ada, bob, monkeypatch):
    monkeypatch.setitem(LIMITS, "abandoned_games", LIMITS["abandoned_games"]._replace(most=4))
    bots = [api.account(kind="bot") for _ in range(2)]
    cup, other = (Cup(each, bots, games_per_match=100, games_at_once=2) for each in (ada, bob))
    cup.start()
    for _ in range(5):
        for game in cup.live():
            cup.lose(game, bots[0].username)
        cup.advance()
    assert (Game.objects.count(), cup.look()["status"]) == (4, "running")
    assert cup.look()["resting_until"]
    assert (len(other.start().live()), other.look()["resting_until"]) == (2, None)

    forgive("abandoned_games", ada.account["id"])
    assert Tournament.objects.get(id=cup.id).due_at <= Tournament.objects.get(id=cup.id).resting_until
    assert (len(cup.advance().live()), cup.look()["resting_until"]) == (2, None)
