import pytest
from playwright.sync_api import sync_playwright

from tests.support.tools import chromium

FLAGS = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
# People's browsers have this cache, and Playwright turns it off.
KEEP_CACHE = ["--disable-back-forward-cache"]


@pytest.fixture
def page():
    path = chromium()
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(
            executable_path=path, args=FLAGS, ignore_default_args=KEEP_CACHE
        ).new_page()
        page.set_viewport_size({"width": 1280, "height": 800})
        page.set_default_timeout(60_000)
        faults = []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("response", lambda response: response.status >= 400 and faults.append(response.url))
        yield page
        assert faults == []
