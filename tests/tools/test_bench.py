"""`bench` counts truly. How fast anything is plays no part here."""

import asyncio
import json
import socket
import subprocess
import sys
from contextlib import ExitStack
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from core.server.http_outlet import HttpOutlet
from core.websocket.call import Call
from games.models import Event, Game
from tests.support import burner
from tests.support.service import clean_environment
from tools.bench import load
from tools.bench.load import Usage
from tools.bench.players import Duel
from tools.serve.processes import module_command


def bench(*arguments):
    call_command("bench", *arguments, stdout=(said := StringIO()))
    return said.getvalue()


@pytest.mark.parametrize("transport", [[], ["--socket"]])
def test_its_figures_are_those_of_the_games_that_the_service_stored(web, transport, monkeypatch):
    monkeypatch.delattr(Call if not transport else HttpOutlet, "open")  # The other kind of stream would fail.
    arguments = "--url", f"{web.url}/api/v1/", "--games", "1", "--shots", "1", "--json", *transport
    report = json.loads(bench(*arguments))
    warm_up, measured = Game.objects.order_by("created_at")
    assert warm_up.result["reason"] == measured.result["reason"] == "sunk"
    assert report["shots"] == Event.objects.filter(game=measured, data__type="shot_fired").count()
    assert (report["games_finished"], report["errors"], report["cpu_ms_per_shot"]) == (1, 0, None)
    assert 0 < report["median_ms"] <= report["p99_ms"]


def test_with_seconds_it_leaves_no_game_running(web):
    said = bench("--url", web.url.removeprefix("http://"), "--games", "1", "--think", "0.2", "--seconds", "1")
    assert "not measured with --url" in said
    assert Game.objects.latest("created_at").result["reason"] == "left"


def test_its_cpu_is_what_the_processes_spent_by_their_own_clocks_while_shots_were_fired(web, monkeypatch):
    spent, play = [], Duel.play
    with ExitStack() as stack:
        burners = {
            role: stack.enter_context(
                subprocess.Popen(
                    [sys.executable, burner.__file__],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    bufsize=0,
                )
            )
            for role in ("web", "clock", "computer")
        }

        async def burn_and_play(*arguments):
            for process in burners.values():
                process.stdin.write(b"\n")
            spent.append({role: float(process.stdout.readline()) for role, process in burners.items()})
            await play(*arguments)

        monkeypatch.setattr(Duel, "play", burn_and_play)
        usage = Usage({role: process.pid for role, process in burners.items()})
        report = asyncio.run(load.run(web.url, load.Plan(games=1, shots=1), usage))

    _warm_up, measured = spent
    shots = Event.objects.filter(game=Game.objects.latest("created_at"), data__type="shot_fired").count()
    seconds = {
        "web": measured["web"],
        "workers": measured["clock"] + measured["computer"],
        "total": sum(measured.values()),
    }
    # The system counts in hundredths of a second. Missing any one way of spending would lose a third.
    expected = {part: each * 1000 / shots for part, each in seconds.items()}
    assert report["cpu_ms_per_shot"] == pytest.approx(expected, rel=0.12)


def test_on_a_throwaway_service_it_measures_every_part(tmp_path):
    environment = clean_environment() | {"SEABATTLE_DATA": str(tmp_path / "untouched")}
    command = module_command("manage", "bench", "--games", "1", "--shots", "1", "--json")
    report = json.loads(subprocess.check_output(command, env=environment))
    cpu = report["cpu_ms_per_shot"]
    del cpu["total"]
    assert cpu.keys() == report["memory_mb"][-1].keys() == {"web", "workers", "postgres", "redis"}
    assert min(cpu["web"], cpu["postgres"], report["load_cpu_ms_per_shot"]) > 0
    assert not (tmp_path / "untouched").exists()


def test_an_address_with_no_service_is_refused_at_once():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(CommandError, match="Nothing answers at"):
            bench("--url", f"127.0.0.1:{closed.getsockname()[1]}")


@pytest.mark.parametrize(
    "arguments", ["--games 0", "--games many", "--think nan", "--seconds -1", "--url ftp://x", "--url x:port"]
)
def test_bad_options_are_named(arguments):
    with pytest.raises(CommandError, match=arguments.split()[0]):
        bench(*arguments.split())
