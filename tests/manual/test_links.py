"""Every link in the pages, and every page that the source names, leads somewhere."""

import re
from pathlib import Path

import pytest

from manual import files
from manual.rendering import page

PAGES = sorted(name for name in files.names() if name.endswith(".md"))
SOURCE_FOLDERS = ("accounts", "ai", "client/src", "config", "core", "games", "manual", "tests", "tools")


def leads_somewhere(name, anchor):
    if not (files.ROOT / name).exists():
        return False
    return not anchor or anchor in {heading.anchor for heading in page(name).headings}


@pytest.mark.parametrize("name", [*PAGES, "client/README.md"])
def test_every_link_and_anchor_leads_somewhere(name):
    assert [link for link in page(name).links if not leads_somewhere(*link)] == []


def test_every_page_that_the_source_names_is_there():
    sources = [file for folder in SOURCE_FOLDERS for file in (files.ROOT / folder).rglob("*.*")]
    named = {
        (str(file.relative_to(files.ROOT)), name, anchor)
        for file in [*sources, *files.ROOT.glob("*.*")]
        if file.suffix in (".css", ".html", ".js", ".py", ".toml", ".txt", ".yml")
        and "node_modules" not in file.parts
        and file.parent != Path(__file__).parent
        for name, anchor in re.findall(r"\b(docs/[\w/-]+\.md)(?:#([\w-]+))?", file.read_text())
    }
    assert named
    assert [each for each in named if not leads_somewhere(*each[1:])] == []
