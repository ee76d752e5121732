"""Turns a page's Markdown into HTML, with its relative links pointed at the manual's addresses."""

import posixpath
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.anchors import anchors_plugin

from manual import files

# Raw HTML is escaped. The plugin names anchors as GitHub does.
MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").use(anchors_plugin, max_level=6)


class Heading(NamedTuple):
    level: int
    anchor: str
    text: str


class Link(NamedTuple):
    """To a file of the repository. `anchor` may be empty."""

    name: str
    anchor: str


class Page(NamedTuple):
    html: str
    headings: list[Heading]
    links: list[Link]

    @property
    def title(self) -> str:
        return self.headings[0].text


@cache
def page(name: str) -> Page:
    return render(name, (files.ROOT / name).read_text(encoding="utf-8"))


def render(name: str, text: str) -> Page:
    blocks = MARKDOWN.parse(text)
    links = [link for block in blocks for link in _repoint(name, block.children or [])]
    for block in blocks:
        if block.type in ("table_open", "fence"):
            # These scroll sideways on a phone, and a keyboard can scroll only what takes the focus.
            block.attrSet("tabindex", "0")
        elif style := block.attrs.pop("style", None):
            # The policy forbids inline styles, which is how a column's alignment is written.
            block.attrSet("class", str(style).removeprefix("text-align:"))
    return Page(MARKDOWN.renderer.render(blocks, MARKDOWN.options, {}), list(_headings(blocks)), links)


def _repoint(name: str, tokens: list[Token]) -> Iterator[Link]:
    """A link to a file that is not in the manual, such as source code, is left as plain text."""
    for token in tokens:
        attribute = {"link_open": "href", "image": "src"}.get(token.type)
        if attribute and (link := _resolve(name, str(token.attrs[attribute]))):
            if link.name in files.names():
                token.attrSet(attribute, files.address_of(link.name) + (link.anchor and f"#{link.anchor}"))
            else:
                del token.attrs[attribute]
            yield link


def _resolve(name: str, target: str) -> Link | None:
    url = urlsplit(target)
    if url.scheme or url.netloc:
        return None
    path = posixpath.join(posixpath.dirname(name), unquote(url.path)) if url.path else name
    return Link(posixpath.normpath(path), unquote(url.fragment))


def _headings(blocks: list[Token]) -> Iterator[Heading]:
    for index, block in enumerate(blocks):
        if block.type == "heading_open":
            text = "".join(part.content for part in blocks[index + 1].children or [])
            yield Heading(int(block.tag[1]), str(block.attrs["id"]), text)
