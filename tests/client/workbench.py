"""`seabattle-bot`, called in this process or started as a user would."""

import json
import shlex
import sys
from pathlib import Path
from textwrap import dedent

import psutil
from seabattle_client._workbench.command import main

COMMAND = str(Path(sys.executable).with_name("seabattle-bot"))


class Workbench:
    """In the current folder."""

    def __init__(self, capsys):
        self._capsys = capsys

    def write(self, name, code):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(dedent(code))
        return name

    def program(self, code, name="program.py"):
        return f"exec:{shlex.join([sys.executable, self.write(name, code)])}"

    def run(self, *words, status=0):
        try:
            ended = main([str(word) for word in words])
        except SystemExit as error:
            ended = error.code
        printed = self._capsys.readouterr()
        assert ended == status, printed
        return printed.err if status else printed.out

    def figures(self, *words, games=6, jobs=1):
        return json.loads(self.run("test", *words, "--json", "--games", games, "--jobs", jobs))["bots"]


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
