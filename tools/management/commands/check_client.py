import json
import shutil
import sys
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import httpx
from django.core.management.base import BaseCommand, CommandError, CommandParser

from config.data_folder import CannotStart
from tools.arguments import between, service_url
from tools.sandbox.exam.examiner import Verdict, examine
from tools.sandbox.exam.situations import SITUATIONS
from tools.sandbox.service import sandbox
from tools.serve.ports import LOOPBACK
from tools.serve.supervisor import until_interrupted

# 1 says that the client failed. This says that it could not be examined.
NOT_EXAMINED = 2
INTERRUPTED = 130


class Command(BaseCommand):
    help = (
        "Examine a client: `seabattle check-client -- COMMAND`. It runs the command once for each situation, "
        "with SEABATTLE_URL, SEABATTLE_TOKEN and SEABATTLE_GAME set. "
        "The program is to play that game to its end, and exit with 0."
    )
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        add, names = parser.add_argument, [situation.name for situation in SITUATIONS]
        add("command", nargs="+", help="the program and its arguments, after --")
        add("--only", action="append", choices=names, metavar="NAME", help=f"of: {', '.join(names)}")
        add("--timeout", type=between(float, 1, 3600), default=20, help="seconds to wait for a move (20)")
        add("--url", type=service_url, help="a sandbox that is running (default: a new one)")
        add("--json", action="store_true", help="print one JSON object")

    def handle(self, *args: Any, command: list[str], only: list[str] | None, **options: Any) -> None:
        if not shutil.which(command[0]):
            raise CommandError(
                f"There is no program {command[0]!r} to run. Give the command without quotes around it, "
                "as in `seabattle check-client -- python bot.py`.",
                returncode=NOT_EXAMINED,
            )
        situations = [each for each in SITUATIONS if not only or each.name in only]
        verdicts: list[Verdict] = []
        try:
            with until_interrupted(), _a_sandbox(options["url"]) as http:
                for verdict in examine(http, command, situations, options["timeout"]):
                    verdicts.append(verdict)
                    if not options["json"]:
                        self.stdout.write(_told(verdict))
                        self.stdout.flush()
        except (CannotStart, OSError, httpx.HTTPError) as error:
            raise CommandError(f"The exam could not go on. {error}", returncode=NOT_EXAMINED) from None
        if len(verdicts) < len(situations):
            sys.exit(INTERRUPTED)
        passed = sum(verdict["result"] == "pass" for verdict in verdicts)
        report = {"passed": passed == len(verdicts), "situations": verdicts}
        self.stdout.write(json.dumps(report) if options["json"] else f"\nPassed {passed} of {len(verdicts)}.")
        if not report["passed"]:
            sys.exit(1)


@contextmanager
def _a_sandbox(url: str | None) -> Iterator[httpx.Client]:
    if url is None:
        with sandbox(LOOPBACK, 0) as (address, _), _a_sandbox(address.url) as http:
            yield http
        return
    with httpx.Client(base_url=url, timeout=60, trust_env=False) as http:
        if http.get("/api/v1/sandbox/scenarios").is_error:
            raise CannotStart(f"{url} is not a sandbox. Start one with `seabattle serve --sandbox`.")
        yield http


def _told(verdict: Verdict) -> str:
    result = {"pass": "pass", "fail": "FAIL", "not_tried": "-"}[verdict["result"]]
    line = f"{result:6}{verdict['name']:20}{verdict['about']}"
    if verdict["result"] != "fail":
        return line
    details = [verdict["wrong"], verdict["advice"], f"See {verdict['page']}"]
    if verdict["output"]:
        details += ["Its last output:", *(f"  | {each}" for each in verdict["output"])]
    return "\n".join([line, textwrap.indent("\n".join(details), " " * 6)])
