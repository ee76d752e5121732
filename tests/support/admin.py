"""The admin in a browser.

SEABATTLE_SCREENSHOTS names a folder in which to keep a picture of each page, light and dark.
"""

import os
from pathlib import Path

from tests.support.players import PASSWORD

# The contrast of the least readable text on the page, as WCAG measures it.
LEAST_CONTRAST = """() => {
  const channels = colour => colour.match(/[\\d.]+/g).map(Number);
  const linear = value => value <= 10 ? value / 3294 : (value / 269 + 0.0521) ** 2.4;
  const light = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05;
  const ground = node => {
    const colour = channels(getComputedStyle(node).backgroundColor);
    return colour[3] === 0 ? ground(node.parentElement) : colour;
  };
  const hasText = node => [...node.childNodes].some(child => child.nodeType === 3 && child.data.trim());
  return Math.min(...[...document.querySelectorAll("#content *")].filter(hasText).map(node => {
    const ratio = light(channels(getComputedStyle(node).color)) / light(ground(node));
    return Math.max(ratio, 1 / ratio);
  }));
}"""


def sign_in(page, service, username):
    page.goto(f"{service.url}/admin/")
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Log in").click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def confirm(page, action, reason):
    page.get_by_label("Reason").fill(reason)
    page.get_by_role("button", name="Confirm").click()
    page.get_by_text(f"{action}: done.").wait_for()


def look(page, name):
    page.wait_for_load_state()
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        page.evaluate("document.getAnimations().forEach(animation => animation.finish())")
        if folder := os.environ.get("SEABATTLE_SCREENSHOTS"):
            page.screenshot(path=Path(folder) / f"{name}-{scheme}.png", full_page=name != "ended")
        assert page.evaluate(LEAST_CONTRAST) >= 4.5, (name, scheme)
