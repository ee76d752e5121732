import sys
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from config import dumps
from config.postgres.pooling import refuse_a_pooler


class Command(BaseCommand):
    help = "Write a consistent copy of the whole database to a file. Play goes on meanwhile."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", help="where to write it, or - for standard output")

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        refuse_a_pooler("backup")
        if file == "-":
            dumps.dump(sys.stdout.buffer)
            return
        target = Path(file).expanduser()
        dumps.dump_to(target)
        self.stdout.write(f"Backed up to {target}.")
