"""Suspending many accounts from one confirmation, while timers run out: `python -m tests.bench.suspending`.

It fails if a timer is over a second late.
"""

import re
import sys
import time
from argparse import ArgumentParser
from concurrent.futures import ThreadPoolExecutor

import httpx

from tests.bench.rig import service, spread
from tests.bench.timers import LEAD_SECONDS, firing_games, lateness
from tests.support.players import PASSWORD

# isort: split
from django.contrib.auth.models import Group

from accounts.models import Account
from games.models import Game

ACCOUNTS = "/admin/accounts/account/"
TIMERS_A_SECOND = 20
MOST_LATE = 1


def submit(browser, path, page, **fields):
    hidden = dict(re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', page.text))
    return browser.post(path, data=hidden | fields).raise_for_status()


def sign_in(browser, api):
    staff = Account.objects.filter(id=api.account("mona").account["id"])
    staff.update(is_staff=True)
    staff.get().groups.add(Group.objects.get(name="Moderator"))
    submit(browser, "/admin/login/", browser.get("/admin/login/"), username="mona", password=PASSWORD)


def suspend_during(browser, count, timed, seconds):
    """Each account is playing a ranked game. Gives the seconds of both pages, and the latest timer's."""
    games = Game.objects.filter(id__in=firing_games(count, ranked=True))
    chosen = {
        "action": "suspend",
        "index": 0,
        "_selected_action": list(games.values_list("seat0", flat=True)),
    }
    listing, start = browser.get(ACCOUNTS), time.monotonic()
    confirmation = submit(browser, ACCOUNTS, listing, **chosen)
    shown = time.monotonic() - start

    def confirm():
        time.sleep(LEAD_SECONDS)
        start = time.monotonic()
        assert f"done for {count} of {count}" in submit(browser, ACCOUNTS, confirmation, reason="Spam").text
        return time.monotonic() - start

    with ThreadPoolExecutor(1) as thread:
        confirming = thread.submit(confirm)
        late = max(lateness(timed, seconds))
    assert confirming.result() < seconds, "the timers did not outlast it: give more --seconds"
    assert not games.filter(ended_at=None).exists()
    return shown, confirming.result(), late


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--accounts", type=int, default=500)
    parser.add_argument("--seconds", type=int, default=30, help="for how long timers run out")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with (
        service(SHOT_SECONDS=3600) as (running, api),
        httpx.Client(base_url=running.url, timeout=300, follow_redirects=True) as browser,
    ):
        sign_in(browser, api)
        timed = firing_games(TIMERS_A_SECOND * options.seconds)
        runs = [
            suspend_during(browser, options.accounts, timed, options.seconds) for _ in range(options.runs)
        ]
    shown, done, late = zip(*runs, strict=True)
    print("showing the confirmation, s:", spread(shown))
    print(f"suspending {options.accounts}, s:", spread(done))
    print("the latest timer, s:", spread(late))
    return max(late) > MOST_LATE


if __name__ == "__main__":
    sys.exit(main())
