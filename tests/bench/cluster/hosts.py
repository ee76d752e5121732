"""The manual's machines, and what each runs."""

import secrets
import sys
from contextlib import suppress

import httpx

from config.data_folder import prepare_folder
from tests.bench.cluster import manual
from tests.bench.cluster.database import Database
from tests.bench.cluster.network import Host, accepts, ip
from tests.support.service import clean_environment, eventually
from tools.serve.postgres import postgres_user
from tools.serve.programs import find_postgres, find_redis
from tools.serve.supervisor import lock_folder, supervising

PUBLIC = "10.0.0.10"
# Without TLS: the waits would be those of one Node process making handshakes for hundreds of players.
URL = f"http://{PUBLIC}:443"
# The address that the balancer passes on. From only one, all players would wait in that address's queue.
PLAYER = "10.1.0.%[src_port,mod(251)]"


def find_servers(folder):
    """Postgres's folder of programs, and Redis, as `serve` finds them."""
    prepare_folder(folder)
    with supervising(folder, lock_folder(folder), "cluster", temporary=True) as supervisor:
        return find_postgres(supervisor, postgres_user(), None), find_redis(supervisor)


class Cluster:
    def __init__(self, folder):
        def hosts(name, *numbers):
            return [Host(f"{name}{n}", f"10.0.0.{number}", folder) for n, number in enumerate(numbers, 1)]

        self.folder, self._password = folder, secrets.token_hex()
        self.balancers, self.webs, self.workers = (
            hosts("lb", 2, 3),
            hosts("web", 11, 12),
            hosts("work", 21, 22),
        )
        [self.redis], self.postgres = hosts("redis", 30), hosts("db", 41, 42)
        self._programs, self._redis_server = find_servers(folder / "finding")
        self.database = Database(*self.postgres, self._programs, password=self._password)
        self.http = httpx.Client(timeout=30)
        # The folder whose code a process runs, when it is next started.
        self.release = manual.ROOT

    def set_up(self):
        others = [self.redis, *self.balancers, *self.webs, *self.workers]
        for host in [*self.postgres, *others]:
            host.power_on()
        self.database.set_up()
        self.manage("upgrade")
        for host in others:
            self.start(host)
        self.move_the_address(self.balancers[0])
        self.until_well()

    def start(self, host):
        """Returns once all that it runs is ready."""
        web, workers = manual.commands()
        if host in self.balancers:
            [configuration] = manual.blocks("HAProxy", tls="", player=PLAYER)
            (host.folder / "haproxy.cfg").write_text(configuration)
            host.start(["haproxy", "-db", "-f", "haproxy.cfg"], "haproxy")
            eventually(lambda: accepts(host.address, 443), "HAProxy")
        elif host in self.webs:
            host.start(self._seabattle(*web[0]), "web", env=self._environment(host))
            eventually(lambda: self.readiness(host), f"{host.name} to be ready", 120)
        elif host in self.workers:
            ready = host.folder / "ready"
            for arguments in workers:
                ready.unlink(missing_ok=True)
                more = ["--ready-file", str(ready)] if arguments[0] == "worker" else []
                host.start(self._seabattle(*arguments, *more), arguments[-1], env=self._environment(host))
                eventually(lambda more=more: not more or ready.exists(), f"{arguments} on {host.name}", 240)
        else:
            host.start([self._redis_server, "--requirepass", self._password, "--save", ""], "redis")
            eventually(lambda: accepts(host.address, 6379), "Redis")

    def manage(self, *arguments):
        host = self.workers[0]
        return host.run(self._seabattle(*arguments), env=self._environment(host))

    def move_the_address(self, balancer):
        """As keepalived does, whose announcement the flush stands for."""
        balancer.ip(f"address add {PUBLIC}/24 dev eth0")
        ip(f"neighbour flush to {PUBLIC}")

    def readiness(self, web):
        with suppress(httpx.TransportError):
            reply = self.http.get(f"http://{web.address}:8000/readyz")
            return reply.is_success and reply.json()
        return None

    def until_well(self):
        def well():
            return all((told := self.readiness(web)) and all(told.values()) for web in self.webs)

        eventually(well, "every web process to find all well", 90)
        eventually(lambda: self.http.get(f"{URL}/readyz").is_success, "the balancer")

    def _seabattle(self, *arguments):
        return [sys.executable, str(self.release / "manage.py"), *arguments]

    def _environment(self, host):
        environment = clean_environment() | manual.settings(password=self._password, site=PUBLIC)
        path = f"{self._programs}:{environment['PATH']}"
        return environment | {"SEABATTLE_DATA": str(host.folder / "data"), "PATH": path}
