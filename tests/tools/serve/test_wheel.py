"""The installed `seabattle`, far from the checkout and without the machine's Postgres or Redis."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import psutil
import psycopg

from config.data_folder import cache_path
from tests.support.players import Api
from tests.support.service import Service
from tools.serve.processes import SOURCE, is_alive


def uv(*arguments: str | Path) -> None:
    subprocess.run([os.environ.get("UV", "uv"), "--quiet", *arguments], cwd=SOURCE, check=True)


def install_wheel(folder: Path) -> Path:
    """In an environment of its own, which has only what the wheel asks for, at the locked versions."""
    locked, environment = folder / "locked.txt", folder / "environment"
    uv("build", "--wheel", "--out-dir", folder)
    uv("export", "--frozen", "--no-hashes", "--no-emit-workspace", "--output-file", locked)
    uv("venv", "--python", sys.executable, environment)
    uv("pip", "install", "--python", environment, "--constraints", locked, *folder.glob("*.whl"))
    lend_bytecode(Path(sysconfig.get_path("purelib", "venv", {"base": environment})))
    return environment / "bin" / "seabattle"


def lend_bytecode(packages: Path) -> None:
    """Saves compiling the dependencies again. Python uses a copy only if it fits the source beside it."""
    ours = Path(sysconfig.get_path("purelib"))
    for compiled in ours.rglob("__pycache__"):
        if (copy := packages / compiled.relative_to(ours)).parent.is_dir():
            shutil.copytree(compiled, copy, dirs_exist_ok=True)


def test_the_wheel_plays_a_game_on_downloaded_servers(tmp_path):
    seabattle = install_wheel(tmp_path)
    stray = tmp_path / "stray"
    stray.mkdir()
    for name in ("config.py", "manage.py"):
        (stray / name).write_text("raise SystemExit('This is not Sea Battle.')")
    env = {
        "PYTHONPATH": "",
        "SEABATTLE_DOWNLOAD": "always",
        "NUMBA_CACHE_DIR": str(tmp_path / "numba"),
    }
    among_strays = ["/bin/sh", "-c", 'cd "$0" && exec "$@"', str(stray), str(seabattle)]

    with Service(env, among_strays, fresh=True) as service, Api(service.url) as api:
        player = api.guest()
        assert player.play_out(player.create(options={"computer": "normal"}))["result"]["reason"] == "sunk"
        for path in ("/api/docs", "/docs/", "/docs/images/play.png", "/static/manual/manual.css"):
            assert api.http.get(path).status_code == 200, path
        assert "/static/client/live-game.js" in api.http.get("/client.js").text
        assert "class LiveGame" in api.http.get("/static/client/live-game.js").text

        with psycopg.connect(service.database_url) as database:
            assert "conda" in database.execute("SELECT version()").fetchone()[0]
        assert Path(psutil.Process(service.pid("redis")).exe()).is_relative_to(cache_path())
        assert Path(psutil.Process(service.pid("web")).cmdline()[0]).parent == seabattle.parent
        processes = psutil.Process(service.pid("serve")).children(recursive=True)
        assert service.stop() == 0
        assert [process for process in processes if is_alive(process)] == []
    assert {path.name for path in stray.iterdir()} == {"config.py", "manage.py"}
