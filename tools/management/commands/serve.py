from argparse import ArgumentTypeError
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from config.data_folder import CannotStart, data_path
from tools.sandbox.service import require_running, sandbox
from tools.serve.ports import Address
from tools.serve.service import serve
from tools.serve.supervisor import pause, until_interrupted

READY = """
Sea Battle is ready at {url}/

  API        {url}/api/v1
  Reference  {url}/api/docs
  Admin      {url}/admin/
  Data       {folder}

Press Ctrl-C to stop.
"""
SANDBOX_READY = """
Sea Battle is ready at {url}/

  Sandbox    {url}/sandbox/
  API        {url}/api/v1
  Reference  {url}/api/docs

Games' timers stand still, and all data goes when it stops. Press Ctrl-C to stop.
"""


def port_number(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise ArgumentTypeError(f"{text!r} is not a number from 0 to 65535")
    return int(text)


class Command(BaseCommand):
    help = "Run the whole service: Postgres, Redis, the web server and the workers."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--host",
            default="127.0.0.1",
            help="the address to listen on (default: %(default)s; 0.0.0.0 lets other machines in)",
        )
        parser.add_argument(
            "--port", type=port_number, default=8000, help="default: %(default)s; 0 picks a free one"
        )
        parser.add_argument(
            "--sandbox",
            action="store_true",
            help="for testing a client: throwaway data, scenarios, faults, and timers that stand still",
        )

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        try:
            if options["sandbox"]:
                self.serve_a_sandbox(host, port)
            else:
                serve(data_path(), host, port, self.announce)
        except CannotStart as error:
            raise CommandError(error) from error

    def serve_a_sandbox(self, host: str, port: int) -> None:
        with until_interrupted(), sandbox(host, port) as (address, supervisor):
            self.stdout.write(SANDBOX_READY.format(url=address.url))
            self.stdout.flush()
            while True:
                pause(0.2)
                require_running(supervisor)

    def announce(self, address: Address) -> None:
        self.stdout.write(READY.format(url=address.url, folder=data_path()))
        self.stdout.flush()
