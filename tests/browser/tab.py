"""A browser tab, in the words of someone playing in it."""

import json
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

import httpx
from playwright.sync_api import WebSocket, expect

from tests.support.players import PASSWORD, Player, ok
from tests.support.service import eventually

PATIENCE = 60_000
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
# Only localhost is a secure context on plain HTTP. Any other name is like an address on a home network.
PLAIN_HOST = "seabattle.test"


class Tab:
    def __init__(self, page, errors=None):
        self.page = page
        self.heading = page.locator("h1")
        self.main = page.locator("main")
        self.toast = page.locator("#toasts")
        self.banners = page.locator("#banners")
        self.announcements = page.get_by_role("log")
        self.enemy = page.locator("[data-target]")
        self.own = page.locator(".waters.own")
        # Chromium logs every refused or broken request, whatever the page makes of it.
        self.requests_may_fail = False
        self._errors = [] if errors is None else errors
        page.on("console", lambda line: line.type in ("error", "warning") and self._errors.append(line.text))
        page.on("pageerror", lambda error: self._errors.append(str(error)))

    def assert_quiet(self):
        errors = self._errors.copy()
        self._errors.clear()
        excused = ("Failed to load resource", "WebSocket connection to")
        faults = [error for error in errors if not (self.requests_may_fail and error.startswith(excused))]
        assert not faults, f"In the console: {faults}"

    def another(self):
        """A new tab of the same browser. Its console counts as this one's."""
        return Tab(self.page.context.new_page(), self._errors)

    def hide(self, hidden=True):
        """A browser without a window hides no tab, so the page is only told that it is hidden."""
        self.page.evaluate(
            """value => {
          Object.defineProperty(document, "hidden", { value, configurable: true });
          document.dispatchEvent(new Event("visibilitychange"));
        }""",
            hidden,
        )

    def without_socket(self) -> Self:
        """From its next load on, this browser makes do with requests and streams, which `route` can catch."""
        self.page.context.add_init_script("delete window.WebSocket")
        return self

    @contextmanager
    def following(self, path: str) -> Iterator[None]:
        """Waits at its end until the service has taken up a new socket's follow of this log."""
        said: list[dict[str, Any]] = []

        def listen(socket: WebSocket) -> None:
            for kind in ("framesent", "framereceived"):
                socket.on(kind, lambda text: said.append({"socket": socket, **json.loads(text)}))

        def is_followed() -> bool:
            asked = [(one["socket"], one["id"]) for one in said if one.get("path") == path]
            return any(one.get("status") == 200 and (one["socket"], one["id"]) in asked for one in said)

        self.page.on("websocket", listen)
        yield
        self.until(is_followed, f"a follow of {path}")

    def hold(self, pattern):
        """Keeps matching requests from the server. Gives the list that they gather in."""
        held = []
        self.page.route(pattern, lambda route: held.append(route))
        return held

    def until(self, look, what):
        """Like `eventually`, but Playwright goes on hearing from the browser meanwhile."""
        return eventually(lambda: self.page.wait_for_timeout(1) or look(), what, PATIENCE / 1000)

    def go(self, path, heading):
        self.page.goto(f"/#{path}")
        self.sees(heading)
        return self

    def sees(self, heading):
        expect(self.page.locator("main:not([aria-busy]) h1")).to_have_text(heading)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def link(self, name):
        return self.page.get_by_role("link", name=name, exact=True)

    def choose(self, group, option):
        self.page.get_by_role("group", name=group).get_by_role("radio", name=re.compile(f"^{option}")).check()

    def enter(self, action, username, password=PASSWORD):
        self.page.get_by_label("Username").fill(username)
        self.page.get_by_label("Password").fill(password)
        self.button(action).click()

    @property
    def game(self):
        return re.search(r"#/games/([\w-]+)", self.page.evaluate("location.hash"))[1]

    def player(self, api):
        """Whoever holds this tab's token."""
        return Player(api.http, self.page.evaluate("JSON.parse(localStorage['seabattle.token'])"))

    def square(self, name):
        return self.enemy.locator(f"[data-square={name}]")

    def own_square(self, name):
        return self.own.locator(f"[data-square={name}]")

    def fire(self, name, how=lambda square: square.click()):
        """Waits for the turn, fires, and waits for the answer."""
        expect(self.enemy).to_have_attribute("data-armed", "")
        how(self.square(name))
        expect(self.square(name)).to_have_attribute("data-mark", re.compile("miss|hit|sunk"))

    def marked(self, waters, mark):
        found = waters.locator(f"[data-mark={mark}]")
        return set(found.evaluate_all("cells => cells.map(cell => cell.dataset.square)"))


def centre(locator):
    box = locator.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def drag_by_touch(tab, start, end):
    """A quick flick. Playwright can only tap, so the finger is moved through Chromium's own protocol."""
    first, last = centre(tab.own_square(start)), centre(tab.own_square(end))
    devtools, began = tab.page.context.new_cdp_session(tab.page), time.time()
    for step, kind in enumerate(["touchStart", *["touchMove"] * 4, "touchEnd"]):
        point = {axis: first[axis] + step / 4 * (last[axis] - first[axis]) for axis in "xy"}
        points = [] if kind == "touchEnd" else [point]
        touch = {"type": kind, "touchPoints": points, "timestamp": began + step * 0.012}
        devtools.send("Input.dispatchTouchEvent", touch)
    devtools.detach()


def table(host, guest, rules, fleet=None, ruleset="classic", **options):
    """A game under house rules. With a `fleet`, both have it and the host is to fire."""
    game = host.create(
        opponent="player", ruleset=ruleset, rules=rules, options={"first_shot": "host", **options}
    )
    ok(guest.act(game, "join"))
    for player in (host, guest) if fleet else ():
        ok(player.place(game, fleet, ready=True))
    return game


def ranked_game(*players, ruleset="classic"):
    def ask():
        return [ok(one.put("/queue?wait=1", {"ruleset": ruleset}))["game"] for one in players][-1]

    return eventually(ask, "a match")


def drop_out(player, game):
    """Opens the player's stream and closes it, which starts their time to come back."""
    url = player.http.base_url.join(f"/api/v1/games/{game}/events")
    headers = {"Accept": "text/event-stream", **player.headers}
    with httpx.stream("GET", url, headers=headers, timeout=60) as stream:
        next(stream.iter_lines())
