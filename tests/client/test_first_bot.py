"""The guide's first section, followed in an empty folder against the real service."""

import os
import re
import signal
import subprocess
from contextlib import suppress
from shlex import quote

import pytest
from seabattle_client import verify_record

from tests.client.examples import BOT, ROOT, in_section, shell
from tests.support.players import ok
from tests.support.service import eventually
from tests.support.tools import program

pytestmark = pytest.mark.xdist_group("client")


def test_the_guides_bot_plays_ranked_games_against_itself_through_a_restart(serve, tmp_path):
    install, bot, start = in_section(BOT)
    assert len(bot.code.splitlines()) <= 20
    folder, output = tmp_path / "empty", tmp_path / "output.txt"
    folder.mkdir()
    program("uv")
    env = {name: value for name, value in os.environ.items() if name not in ("VIRTUAL_ENV", "PYTHONPATH")}
    shell(f"uv build --wheel --out-dir {quote(str(tmp_path))}", ROOT / "client", env)
    (wheel,) = tmp_path.glob("seabattle_client-*.whl")
    shell(install.code.replace("path/to/seabattle/client", quote(str(wheel))), folder, env)
    assert "django" not in shell("uv pip list", folder, env).lower()

    service, api = serve()
    (folder / "bot.py").write_text(bot.at(service.url))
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
        interrupted = eventually(frozen_in_mid_game, "a game to be under way", seconds=120)
        service.stop()
        os.killpg(bots.pid, signal.SIGCONT)
        eventually(lambda: output.read_text().count("Trying again") >= 2, "both bots to miss the server")
        service.start()
        assert bots.wait(180) == 0, output.read_text()
    finally:
        with suppress(ProcessLookupError):
            os.killpg(bots.pid, signal.SIGKILL)
        bots.wait()

    games = {game["id"]: game for game in ok(api.get("/games"))["results"]}
    assert (len(games), interrupted in games) == (2, True)
    for game in games.values():
        assert (game["result"]["reason"], game["result"]["rated"]) == ("sunk", True)
        winner = game["players"][game["result"]["winner"]]["username"]
        assert f"{winner} won {game['id']}" in output.read_text()
        verify_record(ok(api.get(f"/games/{game['id']}/record")))
    assert sorted(re.findall(r'"username":"([\w-]+)"', output.read_text())) == ["anne-bot", "mary-bot"]
