"""docker-compose.yml without Docker: its own commands as plain processes, behind the nginx of the docs."""

import json
import os
import re
import ssl
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

import httpx
import pytest
import yaml

from config.environment import MAY_BE_IN_A_FILE
from tests.support.players import PASSWORD, Api, firing, ok, sink_all
from tests.support.service import clean_environment, eventually
from tests.support.streams import stream
from tests.support.throwaway import throwaway_services
from tests.support.tools import program
from tests.support.websocket import Socket
from tools.serve.ports import free_port
from tools.serve.postgres import temporary_folder

ROOT = Path(__file__).parents[2]
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
MANUAL = (ROOT / "docs/running/operations.md").read_text()


def configured(folder, dot_env):
    """The file as Compose reads it beside this `.env`."""
    (folder / ".env").write_text(dot_env)
    command = [program("docker-compose"), "-f", ROOT / "docker-compose.yml", "--project-directory", folder]
    environment = {name: os.environ[name] for name in ("HOME", "PATH") if name in os.environ}
    return json.loads(subprocess.check_output([*command, "config", "--format", "json"], env=environment))


class Containers:
    """Each has a /data of its own, and all share /secrets."""

    def __init__(self, folder, stack):
        self.folder, self.stack = folder, stack
        documented = re.search(r"## HTTPS behind a proxy\s+```sh\n(.*?)```", MANUAL, re.DOTALL)[1]
        self.services = configured(folder, documented.replace("battle.example.org", "localhost"))["services"]

    def start(self, name, command=None, port=8000, **options):
        data = self.folder / name
        data.mkdir(exist_ok=True)

        def here(text):
            return text.replace("/secrets", f"{self.folder}/keys").replace("/data/", f"{data}/")

        declared = self.services[name].get("environment", {})
        environment = clean_environment() | {"SEABATTLE_DATA": str(data)}
        environment |= {key: here(value) for key, value in declared.items() if value}
        environment["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), environment["PATH"]])
        local = {"0.0.0.0": "127.0.0.1", "8000": str(port)}
        words = [
            local.get(word, here(word).replace(":8000", f":{port}"))
            for word in command or SERVICES[name]["command"]
        ]
        process = self.stack.enter_context(subprocess.Popen(words, cwd=data, env=environment, **options))
        self.stack.callback(process.terminate)
        return process

    def run(self, name, command=None):
        process = self.start(name, command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        output = process.communicate()[0]
        assert process.returncode == 0, output
        return output

    def until_healthy(self, name, port):
        kind, *check = SERVICES[name]["healthcheck"]["test"]
        command = ["sh", "-c", check[0].replace("//web:", "//127.0.0.1:")] if kind == "CMD-SHELL" else check
        eventually(lambda: self.start(name, command, port, stdout=subprocess.DEVNULL).wait() == 0, name, 200)


def trusting(folder):
    return ssl.create_default_context(cafile=folder / "fullchain.pem")


def start_nginx(folder, stack, web_ports):
    port, key, certificate = free_port(), folder / "privkey.pem", folder / "fullchain.pem"
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost"
    subprocess.run([program("openssl"), *request.split(), "-keyout", key, "-out", certificate], check=True)
    site = re.search(r"```nginx\n(.*?)```", MANUAL, re.DOTALL)[1].replace("/etc/ssl/battle", str(folder))
    site = re.sub(r":800([01]);", lambda found: f":{web_ports[int(found[1])]};", site)
    site = site.replace("listen 443", f"listen 127.0.0.1:{port}")
    scratch = "".join(
        f"{use}_temp_path {use};" for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    log = "log_format upstreams $upstream_addr; access_log upstreams.log upstreams;"
    (folder / "nginx.conf").write_text(
        f"daemon off; pid nginx.pid; events {{}} http {{ {scratch} {log} {site} }}"
    )
    nginx = subprocess.Popen([program("nginx"), "-p", folder, "-e", "stderr", "-c", "nginx.conf"])
    stack.enter_context(nginx)
    stack.callback(nginx.terminate)
    return Api(f"https://localhost:{port}", verify=trusting(folder))


def test_the_file_is_valid_has_health_checks_and_holds_no_secret():
    for name, service in SERVICES.items():
        assert "healthcheck" in service or name in ("secrets", "migrate")
        for variable, value in service.get("environment", {}).items():
            if re.search("PASSWORD|SECRET|TOKEN|URL", variable):
                assert variable.endswith("_FILE") or value is None
    assert re.findall("^USER (.*)", (ROOT / "Dockerfile").read_text(), re.MULTILINE) == ["seabattle"]
    subprocess.run([program("docker-compose"), "config", "-q"], cwd=ROOT, check=True)


def test_every_setting_in_dot_env_reaches_every_process(tmp_path):
    table = MANUAL.partition("## Settings")[2].partition("\n## ")[0]
    given = {name: f"my {name}" for name in re.findall(r"^\| `(\w+)` \|", table, re.MULTILINE)}
    del given["SEABATTLE_PUBLISH"]
    assert given.keys() > set(MAY_BE_IN_A_FILE)
    services = configured(tmp_path, "".join(f"{name}={value}\n" for name, value in given.items()))["services"]
    for name in ("migrate", "web", "clock", "computer", "analysis", "beat"):
        assert {key: services[name]["environment"].get(key) for key in given} == given


def test_a_file_that_dot_env_names_is_mounted_where_the_processes_read_it(tmp_path):
    whole = configured(tmp_path, "".join(f"{name}_FILE=./{name}.txt\n" for name in MAY_BE_IN_A_FILE))
    worker = whole["services"]["analysis"]
    mounted = {each["target"]: whole["secrets"][each["source"]]["file"] for each in worker.get("secrets", [])}
    for name in MAY_BE_IN_A_FILE:
        assert mounted.get(worker["environment"].get(f"{name}_FILE")) == str(tmp_path / f"{name}.txt")


def test_every_log_is_rotated_and_the_backups_outlast_their_container(tmp_path):
    services = configured(tmp_path, "")["services"]
    for service in services.values():
        assert service.get("logging", {}).get("options") == {"max-size": "10m", "max-file": "5"}
    assert services["migrate"]["command"] == ["seabattle", "upgrade"]
    assert ("backups", "/data/backups") in [
        (v["source"], v["target"]) for v in services["migrate"]["volumes"]
    ]


def test_postgres_finds_the_volume_that_the_first_release_made():
    """Another major version cannot read those files, and from 18 on the image does not look at this path."""
    postgres = SERVICES["postgres"]
    assert postgres["image"] == "postgres:17"
    assert "postgres:/var/lib/postgresql/data" in postgres["volumes"]
    assert "PGDATA" not in postgres["environment"]
    assert yaml.safe_load((ROOT / "docker-compose.yml").read_text())["name"] == "seabattle"
    assert "postgresql-client-17" in (ROOT / "Dockerfile").read_text()


def test_the_manual_asks_for_a_host_of_its_own_since_addresses_start_at_the_root(api):
    behind_a_prefix = {"X-Forwarded-Prefix": "/battle"}
    assert ok(api.http.get("/api/v1", headers=behind_a_prefix))["docs"] == "/api/docs"
    assert api.http.get("/battle/api/v1", headers=behind_a_prefix).status_code == 404
    assert "needs a host of its own" in MANUAL


def test_the_manual_has_every_setting():
    source = "".join(file.read_text() for name in ("config", "tools") for file in (ROOT / name).rglob("*.py"))
    for_the_examined = {"SEABATTLE_TOKEN", "SEABATTLE_GAME"}  # `check-client` sets these, and reads neither.
    settings = set(re.findall(r'"(SEABATTLE_[A-Z_]+)"', source)) - for_the_examined
    assert settings <= set(re.findall(r"`(SEABATTLE_\w+)`", MANUAL))


@pytest.mark.timeout(600)
def test_its_commands_play_a_streamed_game_on_two_web_processes_behind_nginx():
    program("nginx")
    with temporary_folder() as folder, throwaway_services() as databases, ExitStack() as stack:
        folder.chmod(0o711)
        containers, ports = Containers(folder, stack), [free_port(), free_port()]
        containers.run("secrets")
        (folder / "keys/database_url").write_text(databases.database_url)
        (folder / "keys/redis_url").write_text(databases.redis_url)
        key = (folder / "keys/secret_key").read_text()
        containers.run("secrets")
        assert (folder / "keys/secret_key").read_text() == key
        containers.run("migrate")
        containers.run(
            "web", re.search("^RUN (seabattle .*)", (ROOT / "Dockerfile").read_text(), re.M)[1].split()
        )
        (folder / "web/static/admin/css/base.css").write_text("left by an earlier version")
        assert "no issues" in containers.run(
            "web", ["seabattle", "check", "--deploy", "--fail-level", "WARNING"]
        )

        running = [
            ("web", ports[1]),
            *((name, ports[0]) for name in ("web", "clock", "computer", "analysis", "beat")),
        ]
        for name, port in running:
            containers.start(name, port=port)
        for name, port in running:
            containers.until_healthy(name, port)
        api = stack.enter_context(start_nginx(folder, stack, ports))

        def reachable():
            with suppress(httpx.ConnectError):
                return api.http.get("/healthz")

        eventually(reachable, "nginx")
        ada, bob = api.account(), api.account()
        game = firing(ada, bob)
        with ThreadPoolExecutor() as threads, stream(bob, f"/games/{game}/events", after=6) as events:
            ok(ada.fire(game, "J10"))
            heard = [next(events)]  # Nothing buffers: it comes while the stream is open.
            threads.submit(sink_all, game, ada, bob)
            heard += events
        assert heard == api.events(game, after=6)
        assert heard[-1]["result"]["reason"] == "sunk"
        with Socket(api.http.base_url, bob.token, ssl=trusting(folder)) as socket:
            assert socket.follow(1, f"/games/{game}/events", after=6)["status"] == 200
            assert socket.events(1, len(heard)) == heard
            socket.player().create(opponent="player")
            assert socket.ask("GET", "/games?limit=1")["body"]["next"].startswith(str(api.http.base_url))
        assert {f"127.0.0.1:{port}" for port in ports} <= set((folder / "upstreams.log").read_text().split())

        assert ada.play_out(ada.create(options={"computer": "hard"}))["result"]["reason"] == "sunk"
        eventually(lambda: api.get(f"/games/{game}/analysis").status_code == 200, "the analysis", 120)
        assert ok(api.get("/games", limit=1))["next"].startswith(str(api.http.base_url))
        page = api.http.get("/admin/login/")
        assert "Secure" in page.headers["Set-Cookie"]
        assert api.http.get(re.search(r'href="(/static/[^"]+)"', page.text)[1]).status_code == 200
        assert "--primary" in api.http.get("/static/admin/css/base.css").text
        scraper = {"Authorization": "Bearer " + (folder / "keys/metrics_token").read_text()}
        assert "seabattle_web_processes 2.0" in api.http.get("/metrics", headers=scraper).text

        guess = {"username": ada.account["username"], "password": f"not {PASSWORD}"}
        forged = ({"X-Forwarded-For": f"203.0.113.{number}"} for number in range(11))
        statuses = [api.post("/tokens", guess, headers=headers).status_code for headers in forged]
        assert statuses == [401] * 10 + [429]
