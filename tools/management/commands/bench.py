import asyncio
import json
import os
from collections.abc import Coroutine
from typing import Any

import uvloop
from django.core.management.base import BaseCommand, CommandError, CommandParser

from config.data_folder import cache_path
from config.web import allow_many_connections
from tools.arguments import between, service_url
from tools.bench import load
from tools.bench.load import Usage
from tools.bench.players import BenchFailed
from tools.serve.ports import Address
from tools.serve.postgres import temporary_folder
from tools.serve.processes import RunState
from tools.serve.service import serve
from tools.serve.supervisor import Interrupted, pause


class Command(BaseCommand):
    help = "Play whole games over HTTP or the socket, and report speed, delay, CPU, memory and errors."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        add, plan = parser.add_argument, load.Plan()
        add(
            "--url",
            type=service_url,
            help="a service that you run, with its rate limits off (default: a throwaway)",
        )
        add(
            "--games",
            type=between(int, 1, 10_000),
            default=plan.games,
            help="how many at once (%(default)s)",
        )
        add("--think", type=between(float, 0, 50), default=plan.think, help="seconds before each shot (0)")
        add(
            "--shots",
            type=between(int, 1, 10**7),
            default=plan.shots,
            help="play on until this many (%(default)s)",
        )
        add(
            "--seconds",
            type=between(float, 1, 86_400),
            help="play for this long instead, replacing ended games",
        )
        add("--socket", action="store_true", help="fire and listen on the WebSocket")
        add("--json", action="store_true", help="print one JSON object")

    def handle(self, *args: Any, **options: Any) -> None:
        plan = load.Plan(
            options["games"], options["think"], options["shots"], options["seconds"], options["socket"]
        )
        allow_many_connections()
        try:
            url = options["url"]
            report = uvloop.run(load.run(url, plan, None)) if url else _on_a_throwaway(plan)
        except (BenchFailed, TimeoutError) as error:
            raise CommandError(f"The games could not go on. {error}") from None
        self.stdout.write(json.dumps(report) if options["json"] else _table(report))


def _on_a_throwaway(plan: load.Plan) -> dict[str, Any]:
    report: dict[str, Any] = {}
    for name in (
        "DATABASE_URL",
        "REDIS_URL",
        "SEABATTLE_HOSTS",
        "SEABATTLE_HTTPS",
        "SEABATTLE_URL",
        "EMAIL_URL",
    ):
        os.environ.pop(name, None)
    os.environ["SEABATTLE_RATE_LIMITS"] = "off"
    os.environ["NUMBA_CACHE_DIR"] = str(cache_path() / "numba")
    with temporary_folder() as folder:

        def measure(address: Address) -> None:
            state = RunState.read(folder)
            assert state is not None
            usage = Usage({role: entry.pid for role, entry in state.children.items() if entry.find()})
            report.update(
                uvloop.run(_until_ctrl_c(load.run(f"http://127.0.0.1:{address.port}", plan, usage)))
            )
            raise Interrupted

        serve(folder, "127.0.0.1", 0, measure)
    if not report:
        raise CommandError("Stopped before the end.")
    return report


async def _until_ctrl_c(playing: Coroutine[None, None, dict[str, Any]]) -> dict[str, Any]:
    """Under `serve`, Ctrl-C takes effect only in `pause`, so keep calling that."""
    task = asyncio.create_task(playing)
    while not task.done():
        await asyncio.wait([task], timeout=0.5)
        pause(0)
    return task.result()


def _table(report: dict[str, Any]) -> str:
    def parts(figures: dict[str, Any]) -> str:
        return ", ".join(f"{name} {figure}" for name, figure in figures.items())

    cpu, memory = report["cpu_ms_per_shot"], report["memory_mb"]
    rows = {
        "Played": f"{report['shots']} shots in {report['seconds']} s, {report['games']} games at once",
        "Transport": report["transport"],
        "Shots a second": report["shots_per_second"],
        "Delay, ms": f"median {report['median_ms']}, 99th percentile {report['p99_ms']}",
        "CPU a shot, ms": parts(cpu) if cpu else "not measured with --url",
        "The load's own, ms": report["load_cpu_ms_per_shot"],
        "Memory before, MB": parts(memory[0]) if memory else "not measured with --url",
        "Memory after, MB": parts(memory[-1]) if memory else "not measured with --url",
        "Errors": parts(report["errors_by_kind"]) or 0,
    }
    return "\n".join(f"{label:20}{value}" for label, value in rows.items())
