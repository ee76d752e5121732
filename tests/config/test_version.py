"""What each distribution says of itself."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.specifiers import SpecifierSet
from packaging.tags import compatible_tags, cpython_tags
from packaging.utils import parse_wheel_filename

from tests.support.players import ok
from tests.support.service import clean_environment

ROOT = Path(__file__).parents[2]
SERVICE, CLIENT = (
    tomllib.loads((folder / "pyproject.toml").read_text())["project"] for folder in (ROOT, ROOT / "client")
)


@pytest.mark.parametrize(
    ("line", "project"),
    [
        ("seabattle --version", SERVICE),
        ("seabattle version", SERVICE),
        ("seabattle migrate --version", SERVICE),
        ("seabattle-play --version", CLIENT),
        ("seabattle-verify --version", CLIENT),
    ],
)
def test_a_command_prints_our_version_and_starts_nothing(line, project, tmp_path):
    name, *arguments = line.split()
    environment = clean_environment() | {"SEABATTLE_DATA": str(tmp_path / "data")}
    printed = subprocess.check_output([Path(sys.executable).with_name(name), *arguments], env=environment)
    assert printed.decode() == project["version"] + "\n"
    assert not (tmp_path / "data").exists()


def test_the_api_gives_the_version(api):
    assert ok(api.http.get("/api/v1"))["version"] == SERVICE["version"]


def test_every_python_that_is_admitted_has_a_wheel_of_every_locked_package():
    wheels = {}
    for package in tomllib.loads((ROOT / "uv.lock").read_text())["package"]:
        for wheel in package.get("wheels", []):
            tags = parse_wheel_filename(wheel["url"].rpartition("/")[2])[3]
            wheels.setdefault(package["name"], set()).update((tag.interpreter, tag.abi) for tag in tags)
    for minor in range(8, 30):
        if f"3.{minor}" in SpecifierSet(SERVICE["requires-python"]):
            tags = [*cpython_tags((3, minor), [f"cp3{minor}"], ["any"]), *compatible_tags((3, minor))]
            fitting = {(tag.interpreter, tag.abi) for tag in tags}
            assert (minor, [name for name, built in wheels.items() if not built & fitting]) == (minor, [])
