"""A database that is created and migrated once in a test run, and copied for each Postgres that needs one."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from config.data_folder import prepare_folder
from tools.serve.postgres import PASSWORD, cluster_path, temporary_folder
from tools.serve.processes import module_command

# It names the run's folder to xdist's workers.
VARIABLE = "TEST_TEMPLATE_FOLDER"


@contextmanager
def keeping_a_template() -> Iterator[None]:
    """Only the folder is made here. The first test to ask for a copy fills it."""
    with temporary_folder() as folder:
        folder.chmod(0o711)
        os.environ[VARIABLE] = str(folder)
        try:
            yield
        finally:
            del os.environ[VARIABLE]


def has_template() -> bool:
    """A benchmark has none."""
    return VARIABLE in os.environ


def copy_template(folder: Path, environment: dict[str, str], *, durable: bool = False) -> None:
    """Give this data folder the migrated database. Unless it is `durable`, no commit waits for the disk."""
    template = _made(Path(os.environ[VARIABLE]), environment)
    prepare_folder(folder)
    shutil.copytree(cluster_path(template), cluster_path(folder))
    shutil.copy(template / "secrets" / PASSWORD, folder / "secrets")
    if not durable:
        with (cluster_path(folder) / "postgresql.auto.conf").open("a") as settings:
            settings.write("fsync = off\n")


def _made(home: Path, environment: dict[str, str]) -> Path:
    template, unfinished = home / "template", home / "unfinished"
    with FileLock(home / "lock"):
        if not template.exists():
            environment = environment | {"SEABATTLE_DATA": str(unfinished)}
            subprocess.run(module_command("manage", "migrate", "-v0"), env=environment, check=True)
            unfinished.rename(template)
    return template
