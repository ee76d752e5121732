import subprocess
import sys

import pytest

from games.actions import seating
from games.engine.fleets import build_fleet
from games.engine.rules import RULESETS
from games.queries.tables import read
from tests.support.engine import placements
from tests.support.service import clean_environment


@pytest.mark.parametrize("ruleset", RULESETS)
def test_hard_alone_takes_care_over_its_fleet_which_is_legal(ada, monkeypatch, ruleset):
    hidden, hide = [], seating.hide_fleet
    monkeypatch.setattr(seating, "hide_fleet", lambda *asked: hidden.append(hide(*asked)) or hidden[-1])
    for level in ("easy", "normal", "hard"):
        fleet = read(ada.create(ruleset=ruleset, options={"computer": level})).state.side(1).fleet
    assert hidden == [tuple(ship.squares for ship in fleet)]
    assert build_fleet(RULESETS[ruleset].rules, placements([ship.plain for ship in fleet])) == fleet


def test_the_web_process_never_imports_numba():
    script = (
        "import sys, django; django.setup()\n"
        "import config.management.commands.web, config.urls, games.api.reference as reference\n"
        "reference.document()\n"
        "print(*sorted({'numba', 'numpy', 'ai.placing'} & set(sys.modules)))"
    )
    environment = clean_environment() | {"DJANGO_SETTINGS_MODULE": "config.settings"}
    assert (
        subprocess.check_output([sys.executable, "-c", script], env=environment, text=True) == "ai.placing\n"
    )
