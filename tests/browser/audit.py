"""What axe-core finds wrong with a screen, and whether it is wider than the window."""

import os

from tests.browser.tab import DESKTOP, PHONE
from tests.support.tools import node_modules

AUDIT = """async () => {
  const options = { resultTypes: ["violations"], rules: { "target-size": { enabled: true } } };
  const { violations } = await axe.run(options);
  const found = violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`));
  const { scrollWidth, clientWidth } = document.documentElement;
  return scrollWidth > clientWidth ? [...found, "the page scrolls sideways"] : found;
}"""
LOOKS = [("wide", DESKTOP, "light", True), ("phone", PHONE, "light", False), ("phone", PHONE, "dark", True)]


def audit(tab):
    if not tab.page.evaluate("'axe' in window"):
        tab.page.evaluate((node_modules() / "axe-core" / "axe.min.js").read_text())
    return tab.page.evaluate(AUDIT)


def assert_accessible(tab, folder, name):
    """Audits the screen wide and light, and narrow and dark. With SCREENSHOTS=1, it saves each look."""
    before = tab.page.viewport_size
    for size, device, scheme, audited in LOOKS:
        tab.page.set_viewport_size(device["viewport"])
        tab.page.emulate_media(color_scheme=scheme)
        if os.environ.get("SCREENSHOTS"):
            tab.page.screenshot(path=folder / f"{name}-{size}-{scheme}.png", full_page=True)
        assert not audited or audit(tab) == [], f"{name}, {size} and {scheme}"
    tab.page.set_viewport_size(before)
    tab.page.emulate_media(color_scheme="light")
