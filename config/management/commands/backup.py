import sys
import tempfile
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from config import dumps


class Command(BaseCommand):
    help = "Write a consistent copy of the whole database to a file. Play goes on meanwhile."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", help="where to write it, or - for standard output")

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        if file == "-":
            dumps.dump(sys.stdout.buffer)
            return
        target = Path(file).expanduser()
        try:
            # An earlier backup is replaced only by a whole one. It holds live fleets, so it is private.
            with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
                unfinished = Path(scratch) / "dump"
                unfinished.touch(0o600)
                with unfinished.open("wb") as output:
                    dumps.dump(output)
                unfinished.replace(target)
        except OSError as error:
            raise CommandError(f"Cannot write {target}: {error.strerror}.") from None
        self.stdout.write(f"Backed up to {target}.")
