"""Running one of our own modules in another process."""

import os
import sys
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]


def module_command(module: str, *arguments: str) -> list[str]:
    # -P keeps a stray config.py or manage.py in the working folder from being imported instead of ours.
    return [sys.executable, "-P", "-m", module, *arguments]


def module_environment() -> dict[str, str]:
    environment = {**os.environ, "PYTHONUNBUFFERED": "1"}
    if (SOURCE / "pyproject.toml").exists():  # A checkout need not be installed.
        paths = [str(SOURCE), environment.get("PYTHONPATH")]
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    return environment
