"""The primary and its standby, worked with the manual's commands."""

import os
import shutil

from tests.bench.cluster import manual
from tests.support.service import eventually
from tools.serve.postgres import postgres_user, server_environment


class Database:
    def __init__(self, primary, standby, programs, port=5432, **replaced):
        self.primary, self.standby = primary, standby
        self._programs, self._port, self._replaced, self._user = programs, port, replaced, postgres_user()
        for host in (primary, standby):
            self._user.chown(host.folder)

    def set_up(self):
        settings, access, roles = self._blocks("Postgres")
        self._shell(self.primary, "initdb --encoding UTF8 --locale C")
        data = self.primary.folder / "data"
        (data / "postgresql.conf").write_text((data / "postgresql.conf").read_text() + settings)
        (data / "pg_hba.conf").write_text(f"local all all peer\n{access}")
        self.start(self.primary)
        self._shell(self.primary, roles)
        self.add_the_standby()

    def add_the_standby(self):
        copy, wait_for_it = self._blocks("Add the standby")
        shutil.rmtree(self.standby.folder / "data", ignore_errors=True)
        self._shell(self.standby, copy)
        self.start(self.standby)
        eventually(lambda: "streaming" in self._replication(), "the standby")
        self._shell(self.primary, wait_for_it)
        eventually(lambda: "streaming|sync" in self._replication(), "the standby to be synchronous")

    def go_on_without_the_standby(self):
        self._shell(self.primary, *self._blocks("If the standby is lost"))

    def promote(self):
        self._shell(self.standby, *self._blocks("If the primary is lost"))
        self.primary, self.standby = self.standby, self.primary

    def ask(self, query):
        return self._shell(self.primary, f'psql seabattle -Atc "{query}"').strip()

    def _replication(self):
        return self.ask("SELECT state, sync_state FROM pg_stat_replication")

    def _blocks(self, heading):
        return manual.blocks(heading, **self._replaced)

    def start(self, host, *options):
        for lock in host.folder.glob(".s.PGSQL.*"):
            lock.unlink()
        command = self._as_postgres("postgres", "-k", str(host.folder), "-h", host.address, *options)
        host.start(command, "postgres", env=self._environment(host))
        eventually(lambda: "accepting" in self._shell(host, "pg_isready || true"), "Postgres")

    def _shell(self, host, script):
        return host.run(self._as_postgres("sh", "-ec", script), env=self._environment(host))

    def _as_postgres(self, *command):
        if not self._user.run_as:
            return list(command)
        return [
            "setpriv",
            f"--reuid={self._user.uid}",
            f"--regid={self._user.gid}",
            "--clear-groups",
            *command,
        ]

    def _environment(self, host):
        return server_environment() | {
            "PATH": os.pathsep.join([str(self._programs), os.environ["PATH"]]),
            "HOME": str(host.folder),
            "PGDATA": str(host.folder / "data"),
            "PGHOST": str(host.folder),
            "PGPORT": str(self._port),
            "PGDATABASE": "postgres",
            "PRIMARY": self.primary.address,
        }
