"""Programs from outside Python. A test that lacks one is skipped, except in CI, where it fails."""

import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest
from filelock import FileLock

TESTS = Path(__file__).parents[1]


def program(*names):
    """The path of the first of these that is installed."""
    search = os.pathsep.join([*os.get_exec_path(), "/usr/sbin"])
    for name in names:
        if found := shutil.which(name, path=search):
            return found
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")


def chromium():
    # The shell has no windows of its own to draw, which saves much of the CPU time.
    return program("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")


def firefox():
    return program("firefox-esr", "firefox")


@cache
def node_modules(folder: Path = TESTS) -> Path:
    """The packages of that folder's package.json, installed on first use."""
    npm, modules = program("npm"), folder / "node_modules"
    with FileLock(folder / ".npm.lock"):
        installed = modules / ".package-lock.json"
        if (
            not installed.exists()
            or installed.stat().st_mtime < (folder / "package-lock.json").stat().st_mtime
        ):
            subprocess.run([npm, "ci", "--silent", "--no-audit", "--no-fund"], cwd=folder, check=True)
    return modules
