"""An empty, migrated database, made once and kept in the cache, since migrating takes most of a start."""

import hashlib
import os
import shutil
from pathlib import Path

from django.apps import apps
from django.conf import settings

from config.data_folder import cache_path, make_folders, prepare_folder
from config.schema import OLDEST_BESIDE
from tools.serve.commands import manage
from tools.serve.postgres import PASSWORD, cluster_path, start_postgres, temporary_folder
from tools.serve.supervisor import ChildSpec, lock_folder, note, supervising, wait_for_lock


def copy_empty_database(folder: Path) -> None:
    home = cache_path() / "sandbox"
    make_folders(cache_path(), 0o755)
    make_folders(home, 0o700)
    with wait_for_lock(home / "lock"):
        if not (kept := home / _fingerprint()).exists():
            _make(kept)
        _copy(kept, folder)
        kept.touch()
        # A few stay, for someone who goes back and forth between versions.
        for old in sorted(home.glob("*/"), key=os.path.getmtime)[:-3]:
            shutil.rmtree(old)


def _fingerprint() -> str:
    digest = hashlib.sha256(f"{settings.VERSION} {OLDEST_BESIDE}".encode())
    for app in apps.get_app_configs():
        for migration in sorted(Path(app.path).glob("migrations/*.py")):
            digest.update(migration.name.encode() + migration.read_bytes())
    return digest.hexdigest()[:16]


def _make(kept: Path) -> None:
    note("Making an empty database, which is slow only the first time...")
    with temporary_folder() as folder:
        prepare_folder(folder)
        with supervising(folder, lock_folder(folder), "sandbox", temporary=True) as supervisor:
            database = {"DATABASE_URL": start_postgres(supervisor)}
            command, environment = manage(folder, "migrate")
            child = supervisor.start(ChildSpec("migrate", command, environment | database))
            supervisor.finish(child, "Could not make the database.")
        with (cluster_path(folder) / "postgresql.auto.conf").open("a") as options:
            options.write("fsync = off\n")  # Nothing in it need outlast a crash.
        # Copied aside and then moved, so that an interrupted start leaves no half of a database.
        shutil.rmtree(unfinished := kept.with_name("unfinished"), ignore_errors=True)
        _copy(folder, unfinished)
        os.sync()
        unfinished.rename(kept)


def _copy(source: Path, folder: Path) -> None:
    shutil.copytree(cluster_path(source), cluster_path(folder))
    (folder / "secrets").mkdir(mode=0o700, exist_ok=True)
    shutil.copy(source / "secrets" / PASSWORD, folder / "secrets")
