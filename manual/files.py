"""Which files the manual is made of, and the address of each. A file's name is its path in the repository."""

from functools import cache
from pathlib import Path

PREFIX = "/docs/"
FRONT_PAGE = "docs/README.md"
BESIDE_DOCS = ("README.md", "CHANGELOG.md", "LICENSE")
CONTENT_TYPES = {
    "": "text/plain; charset=utf-8",
    ".json": "application/json",
    ".md": "text/html; charset=utf-8",
    ".png": "image/png",
    ".svg": "image/svg+xml",
}

# The wheel has its copy inside this package: see `force-include` in pyproject.toml.
_PACKAGE = Path(__file__).parent
ROOT = _PACKAGE / "text" if (_PACKAGE / "text").is_dir() else _PACKAGE.parent


@cache
def names() -> frozenset[str]:
    found = (file for file in (ROOT / "docs").rglob("*.*") if file.suffix and file.suffix in CONTENT_TYPES)
    return frozenset([*BESIDE_DOCS, *(file.relative_to(ROOT).as_posix() for file in found)])


def address_of(name: str) -> str:
    """A folder's README is at the folder's own address, as on GitHub."""
    if name in BESIDE_DOCS:
        return f"{PREFIX}project/{name}"
    return PREFIX + name.removeprefix("docs/").removesuffix("README.md")


@cache
def names_by_address() -> dict[str, str]:
    """A request's path is only ever a key here, so it can reach no other file."""
    as_in_repository = {f"/{name}": name for name in names() if name not in BESIDE_DOCS}
    return as_in_repository | {address_of(name): name for name in names()}
