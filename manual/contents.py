"""The list of pages that is shown beside each one. It follows the links of the pages themselves."""

import posixpath
from functools import cache
from typing import NamedTuple

from manual import files
from manual.rendering import page


class Entry(NamedTuple):
    title: str
    address: str


class Part(NamedTuple):
    title: str
    entries: list[Entry]


@cache
def contents() -> list[Part]:
    """A part for each folder of `docs/`, and a last one for the pages that are in none."""
    pages = sorted(name for name in files.names() if name.endswith(".md") and name != files.FRONT_PAGE)
    first_pages = [name for name in pages if name.startswith("docs/") and name.endswith("/README.md")]
    parts = []
    for first in _as_linked_from(files.FRONT_PAGE, first_pages):
        folder = posixpath.dirname(first)
        others = [name for name in pages if name.startswith(f"{folder}/") and name != first]
        parts.append(_part(posixpath.basename(folder).title(), [first, *_as_linked_from(first, others)]))
    loose = [name for name in pages if name.count("/") < 2]
    return [*parts, _part("The project", _as_linked_from(files.FRONT_PAGE, loose))]


def _part(title: str, names: list[str]) -> Part:
    return Part(title, [Entry(page(name).title, files.address_of(name)) for name in names])


def _as_linked_from(index: str, names: list[str]) -> list[str]:
    """In the order of the last link to each, since a first page ends with a list of its part's pages."""
    places = {link.name: place for place, link in enumerate(page(index).links)}
    return sorted(names, key=lambda name: places.get(name, len(page(index).links)))
