"""The socket's page of the manual, and its AsyncAPI document."""

import json
import re
from pathlib import Path

from core.server import socket_protocol
from core.websocket import call, connection, messages
from games.api.asyncapi import document
from tests.support.players import ok

DOCS = Path(__file__).parents[3] / "docs"
PAGE = (DOCS / "building/socket.md").read_text()


def test_the_published_document_is_the_one_that_is_served(web):
    served = web.api.http.get("/api/asyncapi")
    assert json.loads((DOCS / "asyncapi.json").read_text()) == ok(served) == json.loads(document())


def test_every_reference_in_it_leads_somewhere():
    references = re.findall(r'"\$ref": "#/([^"]+)"', document().decode())
    assert "components/schemas/ShotFiredEvent" in references
    for reference in references:
        part = json.loads(document())
        for step in reference.split("/"):
            part = part[step]
        assert part


def test_the_page_has_every_message_and_limit():
    assert set(re.findall(r'`\{"type": "(\w+)"', PAGE)) == {*messages.FROM_CLIENT, *messages.FROM_SERVICE}
    for stated in (
        f"`hello` | {connection.HELLO_SECONDS} s |",
        f"| {socket_protocol.MAX_MESSAGE_BYTES // 1024} KiB,",
        f"reply | {connection.MAX_REQUESTS} |",
        f"Follows | {connection.MAX_FOLLOWS} |",
        f"| {call.MAX_DOWNLOAD_BYTES // 2**20} MiB |",
        f"| {socket_protocol.MAX_SPARE_FRAMES} in {socket_protocol.SPARE_FRAMES_IN} s |",
        f"every {socket_protocol.PING_EVERY} s, and drops a socket that has not answered in "
        f"{socket_protocol.PONG_WITHIN} s",
    ):
        assert stated in PAGE
