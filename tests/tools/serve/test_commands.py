"""Commands other than `serve`, while it is not running."""

import subprocess
from pathlib import Path

import pytest

from config.commands import needs_service
from tests.support.service import clean_environment, eventually
from tools.serve.postgres import temporary_folder
from tools.serve.processes import RunState, module_command

COUNT_ACCOUNTS = (
    "from accounts.models import Account; print('accounts:', Account.objects.count(), flush=True)"
)


def begin(folder: Path, *arguments: str) -> subprocess.Popen[str]:
    return subprocess.Popen(
        module_command("manage", *arguments),
        env=clean_environment() | {"SEABATTLE_DATA": str(folder)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def read_until(command: subprocess.Popen[str], words: str) -> None:
    seen = []
    for line in command.stdout:
        if words in line:
            return
        seen.append(line)
    pytest.fail(f"It ended without saying {words!r}:\n{''.join(seen)}")


@pytest.mark.parametrize(
    "line", ["", "help", "--version", "check", "spectacular", "arena", "bench", "shell -h"]
)
def test_these_start_nothing(line):
    assert not needs_service(line.split())


@pytest.mark.parametrize("line", ["shell", "migrate", "createsuperuser", "check --database default"])
def test_these_are_given_a_database(line):
    assert needs_service(line.split())


def test_a_misspelt_command_creates_nothing(tmp_path):
    with begin(tmp_path / "data", "sevre") as command:
        read_until(command, "Did you mean serve?")
    assert not (tmp_path / "data").exists()


def test_commands_share_a_database_that_lasts_until_the_last_of_them_ends():
    script = f"{COUNT_ACCOUNTS}; input(); {COUNT_ACCOUNTS}"
    with temporary_folder() as folder, begin(folder, "shell", "-c", script) as first:
        read_until(first, "accounts: 0")  # So the new database has been given its tables.
        servers = RunState.read(folder).children
        assert servers.keys() == {"postgres", "redis"}

        with begin(folder, "shell", "-c", script) as second:
            read_until(second, "accounts: 0")
            print(file=first.stdin, flush=True)
            read_until(first, "Waiting for another command")
            assert "accounts: 0" in second.communicate("\n")[0]

        eventually(lambda: first.poll() is not None, "the first command to end")
        assert (first.returncode, second.returncode) == (0, 0)
        assert not any(server.find() for server in servers.values())
