"""What must be in place before any of Django's commands can use the service."""

import os
from pathlib import Path

from config.local.child import Recipe
from config.local.postgres import check_postgres, start_postgres
from config.local.private import prepare_folder, secret
from config.local.python import module_command, module_environment
from config.local.redis_server import check_redis, start_redis
from config.local.supervisor import Supervisor


def provide_secret_key(folder: Path) -> None:
    if not os.environ.get("SECRET_KEY"):
        prepare_folder(folder)
        os.environ["SECRET_KEY"] = secret(folder, "secret-key")


def provide_servers(supervisor: Supervisor) -> dict[str, str]:
    """Check the servers that the environment names, start the others, and name those there too."""
    if database_url := os.environ.get("DATABASE_URL"):
        check_postgres(database_url)
    if redis_url := os.environ.get("REDIS_URL"):
        check_redis(redis_url)
    urls = {
        "DATABASE_URL": database_url or start_postgres(supervisor),
        "REDIS_URL": redis_url or start_redis(supervisor),
    }
    os.environ.update(urls)
    return urls


def manage(folder: Path, *arguments: str) -> tuple[list[str], dict[str, str]]:
    """The command line and environment of one of our commands."""
    # The child works in the data folder, where a relative SEABATTLE_DATA would mean another place.
    return module_command("manage", *arguments), module_environment() | {"SEABATTLE_DATA": str(folder)}


def migrate(supervisor: Supervisor) -> None:
    recipe = Recipe("migrate", *manage(supervisor.folder, "migrate", "--no-input", "--skip-checks"))
    supervisor.finish(supervisor.start(recipe), "Could not bring the database up to date.")
