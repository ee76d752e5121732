"""The example of docs/building/oauth.md, as printed: a stock library and a real browser."""

import json
import os
import re
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest

from tests.support.players import PASSWORD, Player, firing, sink_all
from tests.support.tools import chromium

PAGE = (Path(__file__).parents[2] / "docs/building/oauth.md").read_text()

# Playwright runs an event loop, so it gets a process of its own.
USER = """
import sys
from playwright.sync_api import sync_playwright

program, address, password = sys.argv[1:]
with sync_playwright() as playwright:
    page = playwright.chromium.launch(executable_path=program).new_page()
    page.goto(address)
    page.get_by_label("Username").fill("ada")
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("heading", name="Allow Periscope?").wait_for()
    page.get_by_role("button", name="Allow").click()
    page.wait_for_url("**/callback?*")
    print(page.url)
"""


@pytest.fixture
def callback():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/plain")
            self.end_headers()
            self.wfile.write(b"Signed in.")

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/callback"
        server.shutdown()


def example(language):
    return re.search(f"```{language}\n(.*?)```", PAGE, re.DOTALL)[1]


def test_a_stock_library_gets_a_token_through_a_browser_and_plays_with_it(web, callback):
    _, author = web.api.account("ada"), web.api.account("author")
    register = example("sh").replace("http://127.0.0.1:8000", web.url)
    app = json.loads(
        subprocess.check_output(["bash", "-ec", register], env={**os.environ, "TOKEN": author.token})
    )

    def ask_the_user(address):
        return subprocess.check_output(
            [sys.executable, "-c", USER, chromium(), address, PASSWORD], text=True
        ).strip()

    exec(example("python"), defined := {})
    session = defined["sign_in"](web.url, app["client_id"], callback, ask_the_user)
    assert session.post(f"{web.url}/api/v1/games").json()["players"][0]["username"] == "ada"
    ada = Player(web.api.http, session.token["access_token"])
    assert sink_all(firing(ada, author, "ten_ship"), ada, author)["result"]["winner"] == 0
