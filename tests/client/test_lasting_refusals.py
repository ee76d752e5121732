"""Whatever would go on without end stops at a refusal that cannot pass, and says why."""

import math

import pytest
from django.utils import timezone
from seabattle_client import Bot, errors

from accounts.models import Account, Token
from tests.client.gateway import refuse
from tests.support.players import firing


def bot(client):
    return Bot(client, lambda chart: chart.unfired[0])


ENDLESS = {
    "a call": lambda client, game: client.game(game),
    "a game's events": lambda client, game: list(client.events(game)),
    "the account's events": lambda client, game: list(client.my_events()),
    "a download": lambda client, game: list(client.export()),
    "the queue": lambda client, game: client.find_ranked_game(),
    "a bot in a game": lambda client, game: bot(client).play(game),
    "a bot left running": lambda client, game: bot(client).run(ranked=True, challenges=True),
}
LASTING = {
    "expired": (lambda: Token.objects.update(expires_at=timezone.now()), errors.NotAuthenticated, "token"),
    "suspended": (lambda: Account.objects.update(suspended_at=timezone.now()), errors.Suspended, "suspended"),
}


@pytest.mark.timeout(60)
@pytest.mark.parametrize("cause", LASTING)
def test_they_sit_out_an_outage_but_stop_at_what_follows_it(web, gateway, connect, bots, cause):
    happen, error, why = LASTING[cause]
    game = firing(*bots)
    happen()
    for name, go_on in ENDLESS.items():
        gateway.requests.clear()
        gateway.on("/api/v1", refuse(503, "unavailable"))
        with pytest.raises(error, match=why):
            go_on(connect(bots[0], retry_for=math.inf), game)
        assert 2 <= len(gateway.requests) <= 6, name


@pytest.mark.timeout(60)
def test_a_bot_whose_token_expires_in_the_middle_of_a_game_stops(web, gateway, connect, bots):
    game = firing(*bots, after_hit="fire_again", first_shot="host")

    def aim(chart):
        if chart.hits:
            Token.objects.update(expires_at=timezone.now())
        return chart.unfired[0]

    with pytest.raises(errors.NotAuthenticated, match="expired"):
        Bot(connect(bots[0]), aim).run()
    assert gateway.count(f"POST /api/v1/games/{game}/shots") <= 3
