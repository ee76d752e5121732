"""The system's own Firefox. Playwright drives only a build of its own, so this goes through Selenium."""

# ruff: noqa: RUF001 (the page has real apostrophes and signs)

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By

from tests.browser.backstage import hidden_fleet
from tests.browser.tab import PATIENCE
from tests.support.fleets import FLEETS
from tests.support.players import Player, ok
from tests.support.tools import firefox, program

pytestmark = pytest.mark.xdist_group("browser")

PREFERENCES = {
    "ui.prefersReducedMotion": 1,
    # Nothing but the service is to be reached, and that goes by its address.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "browser.region.update.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
}


@pytest.fixture
def driver():
    options = webdriver.FirefoxOptions()
    options.binary_location, options.enable_bidi = firefox(), True
    for argument in ("-headless", "--width=1280", "--height=800"):
        options.add_argument(argument)
    for name, value in PREFERENCES.items():
        options.set_preference(name, value)
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        errors = []
        driver.script.add_javascript_error_handler(lambda error: errors.append(error.text))
        driver.script.add_console_message_handler(lambda line: errors.append(line.text))
        driver.implicitly_wait(PATIENCE / 1000)
        yield driver
        assert errors == []


def test_a_whole_game_in_firefox(driver, service, api):
    def find(selector):
        return driver.find_element(By.CSS_SELECTOR, selector)

    def saying(tag, text):
        return driver.find_element(By.XPATH, f"//main[not(@aria-busy)]//{tag}[. = '{text}']")

    driver.get(service.url)
    saying("button", "Play the computer").click()
    saying("h1", "Place your fleet")
    game = driver.current_url.rpartition("/")[2]
    me = Player(api.http, driver.execute_script("return JSON.parse(localStorage['seabattle.token'])"))
    ok(me.place(game, FLEETS["classic"]))
    driver.refresh()

    destroyer, water = find("[aria-label='A5, destroyer']"), find("[data-square=H8]")
    webdriver.ActionChains(driver).drag_and_drop(destroyer, water).send_keys("r").perform()
    saying("button", "Ready").click()
    for ship in hidden_fleet(service, game):
        for square in ship["squares"]:
            find(f"[data-armed] [data-square={square}]").click()
            find(f"[data-target] [data-square={square}][data-mark]")

    saying("h1", "You won")
    assert ["H8", "H9"] in [ship["squares"] for ship in me.look(game)["players"][0]["fleet"]]
    assert find(".fair-play summary").text == "✓ Computer’s fleet never moved, and every answer was true."
    theirs, status, mine = (find(part).rect for part in ("[data-target]", ".status", ".own"))
    assert theirs["x"] + theirs["width"] < status["x"] < status["x"] + status["width"] < mine["x"]
    saying("a", "Replay and analysis").click()
    saying("h3", "Your shots")
