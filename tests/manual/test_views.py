"""The manual as it is served. No test here may use the database, so no setting of the site can close it."""

import re

import pytest

from manual import files
from manual.contents import contents
from manual.rendering import render


@pytest.fixture(autouse=True)
def without_messages(settings):
    """That middleware needs the secret key, which the tests set only along with a database."""
    settings.MIDDLEWARE = [name for name in settings.MIDDLEWARE if not name.endswith("MessageMiddleware")]


@pytest.fixture(autouse=True)
def no_collected_files(settings, tmp_path):
    settings.STATIC_ROOT = tmp_path


def test_every_file_is_reached_from_the_front_page(client):
    seen, waiting = set(), {"/docs/"}
    while waiting:
        seen.add(address := waiting.pop())
        reply = client.get(address)
        assert reply.status_code == 200, address
        assert reply["Content-Security-Policy"].startswith("default-src 'none'")
        if reply["Content-Type"].startswith("text/html"):
            waiting |= set(re.findall(r'(?:href|src)="(/docs/[^"#]*)', reply.text)) - seen
    assert seen >= {files.address_of(name) for name in files.names() if not name.endswith(".json")}


def test_the_contents_list_each_page_once_with_each_parts_first_page_first():
    listed = [entry.address for part in contents() for entry in part.entries]
    pages = [files.address_of(name) for name in files.names() if name.endswith(".md")]
    assert sorted([*listed, "/docs/"]) == sorted(pages)
    assert all(part.entries[0].address == f"/docs/{part.title.lower()}/" for part in contents()[:-1])


def test_links_and_images_are_pointed_at_the_manual():
    text = "[a](../../CHANGELOG.md) [b](README.md#x) [c](#y) ![d](../images/play.png) [e](../../manage.py)"
    html = render("docs/playing/rules.md", f"{text} [f](https://example.org/a.md)").html
    assert re.findall(r'(?:href|src)="(.*?)"', html) == [
        "/docs/project/CHANGELOG.md",
        "/docs/playing/#x",
        "/docs/playing/rules.md#y",
        "/docs/images/play.png",
        "https://example.org/a.md",
    ]


def test_anchors_are_named_as_on_github():
    page = render(files.FRONT_PAGE, "# The site's `wait_for`, 2.0\n## Again\n## Again")
    assert [heading.anchor for heading in page.headings] == ["the-sites-wait_for-20", "again", "again-1"]


def test_a_page_can_hold_no_markup_script_or_style():
    html = render(files.FRONT_PAGE, "<script>x</script>\n\n[a](javascript:x)\n\n| A |\n|--:|\n| 1 |").html
    assert not re.search("<script|href|style", html)
    assert '<td class="right">' in html


@pytest.mark.parametrize(
    "path", ["../manage.py", "%2e%2e/pyproject.toml", "project/manage.py", "images/", "%00", "nowhere"]
)
def test_nothing_else_is_served(client, path):
    reply = client.get(f"/docs/{path}")
    assert (reply.status_code, "No such page" in reply.text) == (404, True)


@pytest.mark.parametrize(
    ("short", "whole"),
    [
        ("/docs", "/docs/"),
        ("/docs/playing", "/docs/playing/"),
        ("/docs/playing/rules", "/docs/playing/rules.md"),
    ],
)
def test_a_shortened_address_redirects(client, short, whole):
    assert client.get(short)["Location"] == whole


def test_a_page_that_the_browser_has_is_not_sent_again(client):
    tag = client.get("/docs/playing/README.md")["ETag"]
    assert client.get("/docs/playing/", headers={"If-None-Match": tag}).status_code == 304
