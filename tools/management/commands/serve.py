from argparse import ArgumentTypeError
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from config.data_folder import CannotStart, data_path
from tools.serve.ports import Address
from tools.serve.service import serve

READY = """
Sea Battle is ready at {url}/

  API        {url}/api/v1
  Reference  {url}/api/docs
  Admin      {url}/admin/
  Data       {folder}

Press Ctrl-C to stop.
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

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        try:
            serve(data_path(), host, port, self.announce)
        except CannotStart as error:
            raise CommandError(error) from error

    def announce(self, address: Address) -> None:
        self.stdout.write(READY.format(url=address.url, folder=data_path()))
        self.stdout.flush()
