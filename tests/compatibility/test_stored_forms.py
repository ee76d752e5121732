"""A game's setup and state open in every later form. The files in states/ are never written again."""

import json
from pathlib import Path

import pytest

from games.engine import storage
from games.engine.storage import Upgrade, dump_setup, dump_state, load_setup, load_state

STATES = Path(__file__).with_name("states")


def stored(version):
    return json.loads((STATES / f"{version}.json").read_text())


def load(game):
    return load_state("game", load_setup(json.dumps(game["setup"])), json.dumps(game["state"]))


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
        assert json.loads(json.dumps({"setup": dump_setup(state.setup), "state": dump_state(state)})) == game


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
