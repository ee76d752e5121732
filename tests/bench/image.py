"""Builds the Dockerfile with no Docker engine, and plays a game on it: `python -m tests.bench.image`.

It needs root, and Debian's `buildah` and `debootstrap`. The base stands in for Python's own image: the same
Debian and the same Python, but Debian's build of it. Given a folder, it keeps the base there for a rerun.
"""

import shutil
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from secrets import token_urlsafe

import httpx
import psutil
import yaml

import tests.bench.rig  # noqa: F401  (It sets Django up.)
from tests.support.players import Api, ok
from tests.support.service import clean_environment, eventually
from tests.support.throwaway import throwaway_services
from tools.serve.ports import free_port
from tools.serve.postgres import temporary_folder

ROOT = Path(__file__).parents[2]
BASE, SUITE = "docker.io/library/python:3.13-slim-trixie", "trixie"
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
TRUSTED = "/etc/ssl/certs/ca-certificates.crt"


def make_base(folder):
    """It trusts what this machine does, so that a package mirror works."""
    packages = "--include=python3,python3-pip,ca-certificates"
    if not (folder / "usr/bin/python3").exists():
        subprocess.run(["debootstrap", "--variant=minbase", packages, SUITE, folder], check=True)
    shutil.copy(TRUSTED, folder / TRUSTED[1:])
    for marker in folder.glob("usr/lib/python3*/EXTERNALLY-MANAGED"):  # Python's own image lets pip install.
        marker.unlink()


class Buildah:
    def __init__(self, folder, stack):
        self.stack = stack
        self.command = ["buildah", "--storage-driver=vfs", f"--root={folder}/root", f"--runroot={folder}/run"]
        self.environment = {"PATH": clean_environment()["PATH"], "BUILDAH_ISOLATION": "chroot"}

    def __call__(self, *words):
        return subprocess.check_output([*self.command, *words], env=self.environment, text=True).strip()

    def build(self, base):
        container = self("from", "scratch")
        self("add", container, base, "/")
        self("config", "--env", "PATH=/usr/local/bin:/usr/sbin:/usr/bin", container)
        self("config", "--env", f"SSL_CERT_FILE={TRUSTED}", "--env", f"PIP_CERT={TRUSTED}", container)
        self("commit", container, BASE)
        return self("build", "--quiet", "--pull-never", ROOT).split()[-1]

    def start(self, container, settings, words):
        variables = [f"--env={name}={value}" for name, value in settings.items()]
        process = subprocess.Popen(
            [*self.command, "run", *variables, container, "--", *words], env=self.environment
        )
        self.stack.callback(stop, process)
        return process


def stop(process):
    """`buildah` then reports that its subprocess was killed."""
    with suppress(psutil.NoSuchProcess):
        for child in psutil.Process(process.pid).children(recursive=True):
            child.terminate()
    process.wait()


def is_ready(url):
    with suppress(httpx.TransportError):
        return httpx.get(f"{url}/readyz").json().get("sweep")


def play(url):
    with Api(url) as api:
        player = api.account()
        game = player.create(options={"computer": "hard"})
        ok(player.act(game, "ready"))
        result = player.play_out(game)["result"]
        eventually(lambda: player.get(f"/games/{game}/analysis").status_code == 200, "its review", 300)
        pages = [
            httpx.get(url + path).status_code
            for path in ("/", "/docs/", "/client.js", "/static/play/main.js")
        ]
        print(
            f"A game against Hard ended with {result['reason']}, and was reviewed. The pages answer {pages}."
        )


def main(base=None):
    with temporary_folder() as folder, throwaway_services() as urls, ExitStack() as stack:
        folder.chmod(0o711)
        base, buildah, port = Path(base or folder / "base"), Buildah(folder, stack), free_port()
        make_base(base)
        container = buildah("from", "--pull-never", buildah.build(base))
        settings = {
            "DATABASE_URL": urls.database_url,
            "REDIS_URL": urls.redis_url,
            "SECRET_KEY": token_urlsafe(48),
        }
        assert buildah.start(container, settings, SERVICES["migrate"]["command"]).wait() == 0
        local = {"0.0.0.0": "127.0.0.1", "8000": str(port)}
        for name in ("web", "clock", "computer", "analysis", "beat"):
            buildah.start(container, settings, [local.get(word, word) for word in SERVICES[name]["command"]])
        eventually(lambda: is_ready(f"http://127.0.0.1:{port}"), "the service", 300)
        play(f"http://127.0.0.1:{port}")


if __name__ == "__main__":
    main(*sys.argv[1:])
