"""The user that Postgres runs as. It refuses to be root."""

import os
import pwd
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

from config.local.errors import CannotStart
from config.local.folder import is_root


class Switch(TypedDict, total=False):
    """The arguments with which `subprocess` changes user."""

    user: int
    group: int
    extra_groups: list[int]


@dataclass(frozen=True)
class Account:
    uid: int
    gid: int

    @property
    def switch(self) -> Switch:
        if self.uid == os.geteuid():
            return {}
        return {"user": self.uid, "group": self.gid, "extra_groups": []}

    def take(self, path: Path) -> None:
        if self.switch:
            os.chown(path, self.uid, self.gid)

    def can_enter(self, folder: Path) -> bool:
        test = ["/bin/sh", "-c", 'test -x "$0"', str(folder)]
        return subprocess.run(test, cwd="/", **self.switch).returncode == 0

    def must_enter(self, folder: Path, setting: str) -> None:
        for step in reversed([folder, *folder.parents]) if self.switch else []:
            if not self.can_enter(step):
                raise CannotStart(
                    f"Postgres will not run as root, and other users cannot enter {step}. "
                    f"Set {setting} to a folder outside it, or run this as an ordinary user."
                )


def postgres_account(cluster: Path | None = None) -> Account:
    if not is_root():
        return Account(os.geteuid(), os.getegid())
    if cluster and cluster.exists() and (owner := cluster.stat()).st_uid != 0:
        return Account(owner.st_uid, owner.st_gid)
    for name in ("postgres", "nobody"):
        with suppress(KeyError):
            user = pwd.getpwnam(name)
            return Account(user.pw_uid, user.pw_gid)
    raise CannotStart(
        "Postgres will not run as root, and there is no user `postgres` or `nobody` to run it as. "
        "Add one of them, or run this as an ordinary user."
    )
