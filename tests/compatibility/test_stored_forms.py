"""A game's setup and state open in every later form. The files in states/ are never written again."""

import json
from base64 import b64decode
from pathlib import Path

import pytest

from accounts import notifications
from core.compression import decompress_text
from games.engine import storage
from games.engine.storage import Upgrade, dump_setup, dump_state, load_setup, load_state
from games.play import packing
from games.staff.fair_play.stored_figures import load_figures

STATES = Path(__file__).with_name("states")


def stored(version):
    return json.loads((STATES / f"{version}.json").read_text())


def load(game):
    return load_state("game", load_setup(json.dumps(game["setup"])), json.dumps(game["state"]))


def opened(state):
    """Two builds of zlib may compress the same text differently."""
    return decompress_text(state["compressed"], storage.DICTIONARY) if "compressed" in state else state


@pytest.fixture
def add_upgrades(monkeypatch):
    def add(*upgrades):
        monkeypatch.setattr(storage, "UPGRADES", (*storage.UPGRADES, *upgrades))
        monkeypatch.setattr(storage, "VERSION", storage.VERSION + len(upgrades))
        load_setup.cache_clear()

    yield add
    load_setup.cache_clear()


@pytest.mark.parametrize("version", range(1, storage.VERSION + 1))
def test_every_version_opens(version):
    games = {name: load(game) for name, game in stored(version).items()}
    assert [state.status for state in games.values()] == ["waiting", "placing", "firing", "finished"]
    assert (games["firing"].side(1).struck, games["firing"].setup.timers.shot) == (1, 30)
    assert (games["finished"].winner, games["computer"].setup.options.computer) == (0, "hard")


def test_the_form_has_not_changed_without_a_new_version():
    for game in stored(storage.VERSION).values():
        state = load(game)
        assert json.loads(json.dumps(dump_setup(state.setup))) == game["setup"]
        assert opened(json.loads(json.dumps(dump_state(state)))) == opened(game["state"])


def test_what_was_compressed_still_opens():
    """Each of these needs its dictionary to be as it was, to the byte."""
    kept = json.loads(STATES.with_name("compressed.json").read_text())
    assert packing.unpack(b64decode(kept["log"]["stored"])) == kept["log"]["read"]
    assert load_figures(kept["figures"]["stored"]) == kept["figures"]["read"]
    assert decompress_text(kept["news"]["stored"], notifications.DICTIONARY) == kept["news"]["read"]


def test_figures_that_have_no_board_are_of_ten_by_ten():
    assert load_figures({"shots": 12}) == {"board": [10, 10], "shots": 12}


def appending(digit):
    """An upgrade that leaves its mark, so that the order shows."""

    def setup(plain):
        return {**plain, "timers": {**plain["timers"], "shot": plain["timers"]["shot"] * 10 + digit}}

    def state(plain):
        return {**plain, "sides": [{**side, "salt": f"{side['salt']}{digit}"} for side in plain["sides"]]}

    return Upgrade(setup=setup, state=state)


def test_each_document_is_upgraded_in_order_from_its_own_version(add_upgrades):
    game = stored(storage.VERSION)["firing"]
    salt = load(game).side(0).salt
    add_upgrades(appending(2), appending(3), Upgrade())
    state = load(game)
    assert (state.setup.timers.shot, state.side(0).salt) == (3023, f"{salt}23")

    # A move saves the state in the newest form, and leaves the setup as it was.
    assert load({**game, "state": dump_state(state)}) == state
    game["state"]["version"] += 1
    assert load(game).side(0).salt == f"{salt}3"


@pytest.mark.parametrize("part", ["setup", "state"])
@pytest.mark.parametrize(
    ("version", "complaint"),
    [(storage.VERSION + 1, "needs a newer Sea Battle"), (0, "no version"), ("1", "no version")],
)
def test_a_newer_or_impossible_version_is_refused(part, version, complaint):
    game = stored(1)["firing"]
    game[part]["version"] = version
    with pytest.raises(ValueError, match=complaint):
        load(game)
