import subprocess
import sys

import httpx
import pytest
from django.core.wsgi import get_wsgi_application

from games.engine.fleets import build_fleet
from games.engine.rules import RULESETS
from games.lobby import seating
from games.play.loading import read
from tests.support import tasks
from tests.support.engine import placements
from tests.support.players import Api, ok
from tests.support.service import clean_environment


@pytest.mark.parametrize("top", ["hard", "expert"])
@pytest.mark.parametrize("ruleset", RULESETS)
def test_the_top_levels_alone_take_care_over_a_fleet_which_is_legal(ada, monkeypatch, ruleset, top):
    hidden, hide = [], seating.hide_fleet
    monkeypatch.setattr(seating, "hide_fleet", lambda *asked: hidden.append(hide(*asked)) or hidden[-1])
    for level in ("easy", "normal", top):
        fleet = read(ada.create(ruleset=ruleset, options={"computer": level})).state.side(1).fleet
    assert hidden == [tuple(ship.squares for ship in fleet)]
    assert build_fleet(RULESETS[ruleset].rules, placements([ship.plain for ship in fleet])) == fleet


def waiting_for_the_computer(player, level="easy"):
    game = player.create(options={"first_shot": "host", "computer": level})
    ok(player.act(game, "ready"))
    ok(player.fire(game, "A1"))
    return game


def served_in_order(games):
    """Runs the tasks as Celery would, first come first, and gives the games in the order of their shots."""
    order = []
    for game in games:
        tasks.computer_shot(game, 2)
        order += [each for each in games if each not in order and read(each).state.next_shot == 3]
    assert sorted(order) == sorted(games)
    return order


def test_accounts_take_turns_for_the_computer(ada, bob):
    games = [waiting_for_the_computer(player) for player in [ada] * 6 + [bob] * 2]
    assert served_in_order(games)[:4] == [games[0], games[6], games[1], games[7]]


def test_many_guests_at_one_address_have_one_turn_at_the_computer(api, ada):
    transport = httpx.WSGITransport(get_wsgi_application(), remote_addr="203.0.113.9")
    with Api("http://testserver", transport=transport) as elsewhere:
        games = [waiting_for_the_computer(elsewhere.guest()) for _ in range(6)]
    games.append(waiting_for_the_computer(ada))
    assert games[-1] in served_in_order(games)[:2]


def test_the_quick_levels_and_the_thinking_ones_take_turns(api):
    games = [waiting_for_the_computer(api.guest(), level) for level in ["hard"] * 3 + ["easy", "normal"] * 2]
    quick = [game in games[3:] for game in served_in_order(games)]
    assert quick[:6] in ([True, False] * 3, [False, True] * 3)


def test_the_web_process_never_imports_numba():
    script = (
        "import sys, django; django.setup()\n"
        "import config.management.commands.web, config.urls, games.api.schema as reference\n"
        "reference.document()\n"
        "print(*sorted({'numba', 'numpy', 'ai.placing'} & set(sys.modules)))"
    )
    environment = clean_environment() | {"DJANGO_SETTINGS_MODULE": "config.settings"}
    assert (
        subprocess.check_output([sys.executable, "-c", script], env=environment, text=True) == "ai.placing\n"
    )
