"""The guide, followed in an empty folder against the real service."""

import os
import re
import signal
import subprocess
from contextlib import suppress
from shlex import quote

import pytest
from seabattle_client import verify_record

from tests.client.examples import BOT, JAVASCRIPT, LIBRARY, ROOT, in_section, shell
from tests.support.players import ok
from tests.support.service import eventually
from tests.support.tools import program

pytestmark = pytest.mark.xdist_group("client")


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A folder with the client's wheel alone installed in it, and the environment to work there in."""
    folder, home = tmp_path_factory.mktemp("empty"), tmp_path_factory.mktemp("home")
    program("uv")
    env = {name: value for name, value in os.environ.items() if name not in ("VIRTUAL_ENV", "PYTHONPATH")}
    env["XDG_STATE_HOME"] = str(home)
    shell(f"uv build --wheel --out-dir {quote(str(home))}", ROOT / "client", env)
    (wheel,) = home.glob("seabattle_client-*.whl")
    shell(in_section(BOT)[0].code.replace("path/to/seabattle/client", quote(str(wheel))), folder, env)
    assert "django" not in shell("uv pip list", folder, env).lower()
    return folder, env


@pytest.fixture(scope="module")
def served(serve):
    return serve()


def test_the_guide_goes_from_nothing_to_a_rating_in_python_and_in_javascript(installed, served, background):
    program("node")
    service, api = served
    steps = {"ada-bot": in_section(BOT)[1:], "grace-bot": in_section(JAVASCRIPT)}
    followed = {}
    for name, blocks in steps.items():
        followed[name] = background(shell, "".join(block.at(service.url) for block in blocks), *installed)

        def is_seated(name=name):
            return followed[name].done() or api.get(f"/players/{name}/games").json().get("results")

        # Each is to be alone in the queue.
        eventually(is_seated, "its game to start", seconds=120)
    for name, steps_taken in followed.items():
        printed = steps_taken.result()
        assert re.search(r"than hunt: .*sank the fleet in \d+ shots", printed, re.DOTALL)
        (game,) = ok(api.get(f"/players/{name}/games"))["results"]
        assert (game["result"]["reason"], sum(player["house"] for player in game["players"])) == ("sunk", 1)
        rating = ok(api.get(f"/players/{name}"))["ratings"]["classic"]["rating"]
        assert printed.endswith(f"Rating 1500 -> {rating}.\n")


def test_the_guides_program_plays_ranked_games_against_itself_through_a_restart(installed, served, tmp_path):
    bot, start = in_section(LIBRARY)
    assert len(bot.code.splitlines()) <= 20
    (folder, env), (service, api), output = installed, served, tmp_path / "output.txt"
    (folder / "ladder.py").write_text(bot.at(service.url))
    with output.open("w") as sink:
        command = ["bash", "-ec", start.at(service.url)]
        bots = subprocess.Popen(
            command, cwd=folder, env=env, stdout=sink, stderr=sink, start_new_session=True
        )

    def frozen_in_mid_game():
        """The bots are quick enough to finish a game while the service is stopping."""
        assert bots.poll() is None, output.read_text()
        os.killpg(bots.pid, signal.SIGSTOP)
        for game in ok(api.get("/games", status="firing"))["results"]:
            if 3 < game["turn"]["number"] < 30:
                return game["id"]
        os.killpg(bots.pid, signal.SIGCONT)
        return None

    try:
        interrupted = eventually(frozen_in_mid_game, "a game to be under way", seconds=120, fleeting=True)
        service.stop()
        os.killpg(bots.pid, signal.SIGCONT)
        eventually(lambda: output.read_text().count("Trying again") >= 2, "both bots to miss the server")
        service.start()
        assert bots.wait(180) == 0, output.read_text()
    finally:
        with suppress(ProcessLookupError):
            os.killpg(bots.pid, signal.SIGKILL)
        bots.wait()

    games = {game["id"]: game for game in ok(api.get("/players/anne-bot/games"))["results"]}
    assert (len(games), interrupted in games) == (2, True)
    for game in games.values():
        assert (game["result"]["reason"], game["result"]["rated"]) == ("sunk", True)
        winner = game["players"][game["result"]["winner"]]["username"]
        assert f"{winner} won {game['id']}" in output.read_text()
        verify_record(ok(api.get(f"/games/{game['id']}/record")))
    assert set(re.findall(r'"username":"([\w-]+)"', output.read_text())) >= {"anne-bot", "mary-bot"}
