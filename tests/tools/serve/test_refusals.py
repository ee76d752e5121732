"""Each reason not to start is told in a sentence that says what to do."""

import socket
import stat
from collections.abc import Iterator
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from config.data_folder import is_root, prepare_folder
from tools.serve.ports import free_port
from tools.serve.postgres import temporary_folder


@pytest.fixture
def folder(monkeypatch) -> Iterator[Path]:
    for name in ("DATABASE_URL", "REDIS_URL", "SECRET_KEY"):
        monkeypatch.setenv(name, "")
    with temporary_folder() as folder:
        monkeypatch.setenv("SEABATTLE_DATA", str(folder))
        yield folder


def refusal(*arguments: str) -> str:
    with pytest.raises(CommandError) as refused:
        call_command("serve", "--port", "0", *arguments)
    return str(refused.value)


def test_a_port_in_use(folder):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        assert f"Port {port} is in use" in refusal("--port", str(port))


@pytest.mark.parametrize("port", ["65536", "-1", "http"])
def test_a_port_that_cannot_be(folder, port):
    assert "not a number from 0 to 65535" in refusal("--port", port)


def test_a_host_that_cannot_be(folder):
    assert "Cannot find the host 'a..b'" in refusal("--host", "a..b")


@pytest.mark.parametrize(
    ("name", "url", "words"),
    [
        ("DATABASE_URL", "postgres://ada:hunter2@127.0.0.1:{port}/games", "Cannot reach the Postgres"),
        ("DATABASE_URL", "sqlite:///games.db", "must name a Postgres database"),
        ("REDIS_URL", "redis://:hunter2@127.0.0.1:{port}", "Cannot reach the Redis"),
        ("REDIS_URL", "127.0.0.1:{port}", "Cannot reach the Redis"),
        ("SEABATTLE_DOWNLOAD", "sometimes", "auto, always or never"),
    ],
)
def test_a_bad_setting(folder, monkeypatch, name, url, words):
    monkeypatch.setenv(name, url.format(port=free_port()))
    message = refusal()
    assert words in message
    assert name in message
    assert "hunter2" not in message


def test_no_other_version_of_postgres_opens_the_database(folder, monkeypatch):
    monkeypatch.setenv("SEABATTLE_DOWNLOAD", "never")
    (folder / "postgres").mkdir()
    (folder / "postgres" / "PG_VERSION").write_text("99\n")
    message = refusal()
    assert "Found no Postgres 99" in message
    assert "Install postgresql 99" in message


def test_a_file_in_the_place_of_the_data_folder(folder, monkeypatch):
    (folder / "file").touch()
    monkeypatch.setenv("SEABATTLE_DATA", str(folder / "file"))
    assert "Set SEABATTLE_DATA to a folder that you can write to" in refusal()


@pytest.mark.skipif(not is_root(), reason="Only root runs Postgres as another user.")
def test_a_folder_closed_to_postgres_is_not_opened(folder, monkeypatch):
    monkeypatch.setenv("SEABATTLE_DATA", str(folder / "data"))
    assert f"other users cannot enter {folder}. Set SEABATTLE_DATA" in refusal()
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700


def test_only_a_folder_with_nothing_else_in_it_has_its_permissions_changed(tmp_path):
    for name in ("empty", "used"):
        (tmp_path / name).mkdir()
        (tmp_path / name).chmod(0o750)
    (tmp_path / "used" / "letter.txt").touch()

    prepare_folder(tmp_path / "empty")
    prepare_folder(tmp_path / "used")

    assert stat.S_IMODE((tmp_path / "empty").stat().st_mode) == (0o711 if is_root() else 0o700)
    assert stat.S_IMODE((tmp_path / "used").stat().st_mode) == 0o750
    assert stat.S_IMODE((tmp_path / "used" / "secrets").stat().st_mode) == 0o700
