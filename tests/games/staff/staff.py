"""A member of staff at the admin's pages, in this process."""

import re
from html import unescape

from django.conf import settings
from django.contrib.auth.models import Group
from django.test import Client

from accounts.models import Account
from games.models import AuditEntry

GAMES, ACCOUNTS, AUDIT = "/admin/games/game/", "/admin/accounts/account/", "/admin/games/auditentry/"


def signed_in(player):
    client = Client()
    account = Account.objects.get(id=player.account["id"])
    client.force_login(account, backend=settings.AUTHENTICATION_BACKENDS[-1])
    return client


class Staff:
    """`player` is the same account at the API."""

    def __init__(self, player, *roles, superuser=False):
        self.player = player
        Account.objects.filter(id=player.account["id"]).update(is_staff=True, is_superuser=superuser)
        Account.objects.get(id=player.account["id"]).groups.set(Group.objects.filter(name__in=roles))
        self.client = signed_in(player)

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
