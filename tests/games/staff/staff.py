"""A member of staff at the admin's pages, in this process."""

import re
from datetime import timedelta
from html import unescape

from django.conf import settings
from django.contrib.auth.models import Group
from django.test import Client
from django.utils import timezone
from django_otp import DEVICE_ID_SESSION_KEY
from django_otp.plugins.otp_totp.models import TOTPDevice

from accounts.models import Account
from core.subjects import modules_named
from games.models import AuditEntry
from games.staff.actions.tokens import make_token
from games.staff.tokens import grantable
from tests.support.players import Player, ok
from tests.support.ranked import rating

GAMES, ACCOUNTS, AUDIT = "/admin/games/game/", "/admin/accounts/account/", "/admin/games/auditentry/"


def signed_in(player):
    client = Client()
    account = Account.objects.get(id=player.account["id"])
    client.force_login(account, backend=settings.AUTHENTICATION_BACKENDS[-1])
    return client


class Script(Player):
    """Its paths are under /api/v1/staff."""

    def request(self, method, path, *args, **kwargs):
        return super().request(method, path if path.startswith("http") else f"/staff{path}", *args, **kwargs)

    def do(self, path, key=None, **body):
        return self.post(path, {"reason": "By a script", **body}, headers=key and {"Idempotency-Key": key})


class Staff:
    """`player` is the same account at the API."""

    def __init__(self, player, *roles, superuser=False):
        self.player = player
        Account.objects.filter(id=player.account["id"]).update(is_staff=True, is_superuser=superuser)
        Account.objects.get(id=player.account["id"]).groups.set(Group.objects.filter(name__in=roles))
        self.client = signed_in(player)

    def pass_second_factor(self):
        device, session = TOTPDevice.objects.create(user_id=self.player.account["id"]), self.client.session
        session[DEVICE_ID_SESSION_KEY] = device.persistent_id
        session.save()
        return self

    def script(self, *permissions, name="A script"):
        """A caller of the staff API. By default its token has every permission that its owner can give."""
        modules_named("staff_actions")
        owner = Account.objects.get(id=self.player.account["id"])
        given = [each for each in grantable(owner) if not permissions or each.split(".")[1] in permissions]
        return Script(self.player.http, make_token(owner, None, "For a test", name, 1, given).secret)

    def page(self, path, **params):
        response = self.client.get(path, params)
        assert response.status_code == 200, response.content
        return response.text

    def do(self, deed, subject, **fields):
        return self.client.post(f"{page_of(subject)}{deed}/", {"reason": f"A reason to {deed}", **fields})

    def did(self, deed, subject, **fields):
        """The page that follows."""
        response = self.do(deed, subject, **fields)
        assert response.status_code == 302, text_of(response.text)
        return self.page(response["Location"])

    def found(self, path, **params):
        """The ids that a list links to, in order."""
        return re.findall(rf'<a href="{path}(\w+)/"', self.page(path, **params))


def page_of(subject):
    """Of a game's id, or of a player."""
    return f"{GAMES}{subject}/" if isinstance(subject, str) else f"{ACCOUNTS}{subject.account['id']}/"


def text_of(page, section=None):
    if section:
        page = re.search(rf'<section id="{section}">(.*?)</section>', page, re.DOTALL)[1]
    return " ".join(unescape(re.sub(r"<[^>]+>", " ", page)).split())


def squares(page, seat, mark):
    """The squares of a drawn board that have this mark, each with its shot's number."""
    board = re.search(rf'id="board-{seat}"(.*?)</table>', page, re.DOTALL)[1]
    cells = re.findall(r'<td class="([^"]*)" title="(\w+)[^"]*">(\d*)</td>', board)
    assert len(cells) == 100
    return {square: number for classes, square, number in cells if mark in classes.split()}


def audit():
    return list(AuditEntry.objects.order_by("id").values_list("staff__username", "deed", "reason"))


def deeds():
    """But for making the test's tokens."""
    return [deed for _, deed, _ in audit() if deed != "make_token"]


def in_days(days):
    return (timezone.now() + timedelta(days=days)).replace(microsecond=0)


def assert_ratings_add_up(*players):
    """Each rating is 1500 and the sum of its history, whose lines follow on from each other."""
    for player in players:
        history = ok(player.get(f"/players/{player.username}/ratings", limit=200))["results"][::-1]
        assert [each["before"] for each in history] == [1500, *(each["after"] for each in history)][:-1]
        assert rating(player)["rating"] == 1500 + sum(each["after"] - each["before"] for each in history)
