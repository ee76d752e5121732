"""Starting, restarting and stopping, with small programs in the place of the service's own."""

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import psutil
import pytest

from config.data_folder import CannotStart, prepare_folder
from tests.support.service import eventually
from tools.serve import processes
from tools.serve.ports import Address, free_port
from tools.serve.processes import ProcessRecord, RunState, is_alive, run_state_path, stop_orphans
from tools.serve.service import wait_until_playable
from tools.serve.supervisor import ChildSpec, Supervisor, lock_folder, restart_delay, supervising


@pytest.fixture
def folder(tmp_path: Path) -> Path:
    prepare_folder(tmp_path / "data")
    return tmp_path / "data"


@pytest.fixture
def supervisor(folder: Path) -> Iterator[Supervisor]:
    with supervising(folder, lock_folder(folder), "test") as supervisor:
        yield supervisor


def shell(script: str, **options) -> ChildSpec:
    return ChildSpec("child", ["/bin/sh", "-c", script], **options)


def family_of(pid: int) -> list[psutil.Process]:
    parent = psutil.Process(pid)
    return [parent, *eventually(parent.children, "the child to fork")]


def test_a_lone_crash_is_restarted_at_once_and_a_crash_loop_ever_more_slowly():
    assert [restart_delay(crashes) for crashes in (1, 2, 3, 4, 10, 10_000)] == [0, 0.5, 1, 2, 15, 15]


def test_a_child_that_keeps_dying_is_started_again_after_a_wait(supervisor, capsys):
    child = supervisor.start(shell("echo started; exit 3"))

    eventually(lambda: supervisor.restart_dead() or child.crashes == 3, "three crashes")

    assert child.log.path.read_text().split() == ["started"] * 3
    notes = capsys.readouterr().err.splitlines()
    assert [line.split(". See")[0] for line in notes] == [
        f"The child process exited with status 3; starting it again {when}"
        for when in ("now", "in 0.5 s", "in 1 s")
    ]


def test_a_child_that_never_comes_up_ends_the_start(supervisor):
    supervisor.start(shell("echo no such module; exit 1"))
    with pytest.raises(CannotStart, match=r"(?s)The child process will not stay up.*no such module"):
        wait_until_playable(supervisor, Address("127.0.0.1", free_port()))


def test_a_killed_childs_own_children_go_with_it(supervisor):
    child = supervisor.start(shell("sleep 100 & wait"))
    parent, grandchild = family_of(child.process.pid)

    parent.kill()

    eventually(lambda: supervisor.restart_dead() or child.process.pid != parent.pid, "the restart")
    eventually(lambda: not is_alive(grandchild), "the grandchild to end", seconds=20)
    assert RunState.read(supervisor.folder).children["child"].pid == child.process.pid


def test_a_child_that_ignores_the_signal_is_killed(supervisor, monkeypatch):
    monkeypatch.setattr(processes, "GRACE_SECONDS", 0.5)
    child = supervisor.start(shell("trap '' TERM; sleep 100 & wait"))
    family = family_of(child.process.pid)

    supervisor.stop()

    assert child.process.returncode == -signal.SIGKILL
    assert not any(map(is_alive, family))


def test_servers_stop_after_their_clients_even_a_suspended_one(supervisor):
    script = "trap 'sleep {1}; echo {0} >> order; exit' TERM; sleep 100 & wait"
    server = supervisor.start(
        ChildSpec("server", ["/bin/sh", "-c", script.format("server", 0)], is_server=True)
    )
    client = supervisor.start(shell(script.format("client", 0.3)))
    family_of(server.process.pid)
    family_of(client.process.pid)[0].suspend()

    supervisor.stop()

    assert (supervisor.folder / "order").read_text().split() == ["client", "server"]


def test_a_failed_step_is_reported_in_its_own_words(supervisor):
    supervisor.finish(supervisor.start(shell("echo an earlier run")), "")
    with pytest.raises(CannotStart, match=r"(?s)No luck\..*child\.log:\n    disk full$"):
        supervisor.finish(supervisor.start(shell("echo disk full; exit 1")), "No luck.")


def test_a_full_log_is_set_aside(supervisor, monkeypatch):
    monkeypatch.setattr("tools.serve.supervisor.LARGEST_LOG_BYTES", 5)
    log = supervisor.start(shell("echo far too long; sleep 100")).log.path
    eventually(log.read_text, "output")

    supervisor.restart_dead()

    assert (log.read_text(), log.with_suffix(".old").read_text()) == ("", "far too long\n")


def test_a_stranger_with_an_orphans_id_is_left_alone(folder):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as stranger:
        long_ago = psutil.Process(stranger.pid).create_time() - 3600
        RunState(
            "serve", ProcessRecord(os.getpid(), long_ago), {"web": ProcessRecord(stranger.pid, long_ago)}
        ).write(folder)

        stop_orphans(folder)

        assert stranger.poll() is None
        assert not run_state_path(folder).exists()
        stranger.kill()


def test_a_copy_of_a_folder_in_use_does_not_stop_the_original(supervisor, tmp_path):
    child = supervisor.start(shell("sleep 100"))

    stop_orphans(shutil.copytree(supervisor.folder, tmp_path / "copy"))

    assert not child.has_ended()
