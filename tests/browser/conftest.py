"""One service and one Chromium for the whole folder. Any error in a tab's console fails its test."""

from contextlib import ExitStack, contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.tab import DESKTOP, PATIENCE, PLAIN_HOST, Tab
from tests.support.players import Api
from tests.support.sandbox import running_sandbox
from tests.support.service import Service
from tests.support.tools import chromium

# No timer runs out by itself, however busy the machine is.
SETTINGS = {
    "SEABATTLE_PLACE_SECONDS": "900",
    "SEABATTLE_SHOT_SECONDS": "600",
    "SEABATTLE_AWAY_SECONDS": "300",
    "SEABATTLE_RATE_LIMITS": "off",
    "SEABATTLE_WEBHOOK_NETWORKS": "127.0.0.0/8",
}
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-proxy-server",
    # Each window would load two pages for its unseen address bar, which costs more than the client does.
    # This replaces Playwright's own list, from which the last four are kept.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,"
    "PreloadTopChromeWebUI,SpareRendererForSitePerProcess,HttpsUpgrades,PaintHolding,MediaRouter,Translate",
    f"--host-resolver-rules=MAP {PLAIN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@pytest.fixture(scope="package")
def browser():
    # Playwright keeps an event loop running in this thread, beside which Django refuses to query.
    # That is why it must not last for the session.
    path = chromium()
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


@pytest.fixture(scope="package")
def service(browser, mailbox):
    with Service(SETTINGS | {"EMAIL_URL": mailbox.url}) as running:
        yield running


@pytest.fixture(scope="package")
def api(service):
    with Api(service.url) as api:
        yield api


@pytest.fixture(scope="package")
def tabs(browser, service):
    """Opens a tab in a browser of its own, holding the token of `player` if there is one.

    It is on the service, or `at` a sandbox.
    """

    @contextmanager
    def opened(player=None, *, host="127.0.0.1", at=None, **options):
        origin = at.url if at else f"http://{host}:{service.port}"
        saved = [{"name": "seabattle.token", "value": f'"{player.token}"'}] if player else []
        state = {"cookies": [], "origins": [{"origin": origin, "localStorage": saved}]}
        options = {"reduced_motion": "reduce", **DESKTOP, **options}
        with browser.new_context(base_url=origin, storage_state=state, **options) as context:
            context.set_default_timeout(PATIENCE)
            tab = Tab(context.new_page())
            yield tab
            tab.assert_quiet()

    return opened


@pytest.fixture
def open_tab(tabs):
    with ExitStack() as stack:
        yield lambda *args, **options: stack.enter_context(tabs(*args, **options))


@pytest.fixture
def pair(api):
    """Two new accounts."""
    return api.account(), api.account()


@pytest.fixture(scope="package")
def sandbox():
    with running_sandbox() as api:
        yield api


@pytest.fixture
def sandbox_pair(sandbox):
    """Two new accounts there, for a test in which time passes."""
    return sandbox.account(), sandbox.account()
