"""A sandbox touches nothing of a real service's, and leaves nothing behind."""

import re
import subprocess
from contextlib import contextmanager

import psutil
import pytest
from seabattle_client.sandbox import Sandbox, SandboxFailed

from tests.support.players import ok, problem
from tests.support.sandbox import COMMAND, SandboxApi
from tests.support.service import clean_environment, eventually
from tools.serve.postgres import temporary_folder
from tools.serve.processes import is_alive

pytestmark = pytest.mark.xdist_group("sandbox")


@contextmanager
def serving(home, port=0):
    """Among settings that name a real service, all of which would fail if they were used."""
    real = {
        "DATABASE_URL": "not a database",
        "REDIS_URL_FILE": str(home / "missing"),
        "EMAIL_URL": "not a mail server",
        "SEABATTLE_URL": "https://battle.invalid",
        "SEABATTLE_DATA": str(home / "real"),
    }
    with subprocess.Popen(
        [*COMMAND, "serve", "--sandbox", "--port", str(port)],
        env=clean_environment() | real | {"TMPDIR": str(home)},
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            process.stdout.readline()
            url = re.fullmatch(
                r"Sea Battle is ready at (http://127.0.0.1:\d+)/\n", process.stdout.readline()
            )[1]
            with SandboxApi(url) as api:
                yield process, api
        finally:
            process.terminate()


def test_two_run_side_by_side_and_a_killed_one_leaves_nothing_that_stops_the_next(sandbox):
    ours = sandbox.stage("my_turn")
    with temporary_folder() as home:
        home.chmod(0o711)
        with serving(home) as (first, api):
            assert problem(api.get(f"/games/{ours.id}")) == (404, "not_found")
            guest, started = api.guest(), psutil.Process(first.pid).children(recursive=True)
            first.kill()
            with serving(home, port=api.http.base_url.port) as (second, again):
                assert again.url == api.url
                assert problem(guest.get("/me")) == (401, "not_authenticated")
                ok(again.post("/guests"), 201)
                started += psutil.Process(second.pid).children(recursive=True)
            assert second.wait(60) == 0
        eventually(lambda: not any(map(is_alive, started)), "their processes to end")
        assert list(home.iterdir()) == []
    ok(ours.me.fire(ours.id, "A1"), 201)


def test_it_listens_only_on_loopback():
    command = [*COMMAND, "serve", "--sandbox", "--host", "0.0.0.0"]
    done = subprocess.run(command, env=clean_environment(), capture_output=True, text=True, timeout=120)
    assert (done.returncode, "only on loopback" in done.stderr) == (1, True)


def test_a_real_service_has_none_of_its_routes(api, ada):
    for method, path in [
        ("GET", "scenarios"),
        ("POST", "games"),
        ("POST", "games/a/advance"),
        ("POST", "faults"),
    ]:
        assert problem(ada.request(method, f"/sandbox/{path}")) == (404, "not_found")
    assert api.http.get("/sandbox/").status_code == 404
    assert "sandbox" not in api.http.get("/api/schema").text


def test_the_python_helper_says_why_a_sandbox_did_not_start(monkeypatch):
    monkeypatch.setenv("SEABATTLE_COMMAND", "no-such-program --at all")
    with pytest.raises(SandboxFailed, match=r"Cannot run 'no-such-program'.*SEABATTLE_COMMAND"), Sandbox():
        pass
    with pytest.raises(SandboxFailed, match="out of luck"), Sandbox(["sh", "-c", "echo out of luck >&2"]):
        pass
