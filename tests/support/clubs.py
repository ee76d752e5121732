"""A club with managed members, as its leader makes it."""

from tests.support.players import Player, ok
from tests.support.tournaments import Cup


class Class:
    def __init__(self, leader, names=("Zoë", "José"), **asked):
        self.leader, self.made = leader, ok(leader.post("/clubs", {"name": "Class 4b", **asked}), 201)
        self.id, self.path = self.made["id"], f"/clubs/{self.made['id']}"
        self.cards = ok(self.add(names), 201)["members"] if names else []

    def add(self, names, key="", **more):
        return self.leader.post(
            f"{self.path}/members", {"names": names, **more}, headers={"Idempotency-Key": key}
        )

    def pupils(self):
        return [signed_in(self.leader.http, card["sign_in_code"]) for card in self.cards]

    def admit(self, *players):
        for player in players:
            ok(player.post(f"{self.path}/join", {"code": self.made["code"]}))

    def at(self, member, route=""):
        return f"{self.path}/members/{member.username}{route}"

    def rows(self, route, viewer=None, **query):
        return ok((viewer or self.leader).get(f"{self.path}/{route}", **query))["results"]


def signed_in(http, code):
    player = Player(http, ok(Player(http).post("/tokens", {"sign_in_code": code}), 201)["token"])
    return Player(http, player.token, ok(player.get("/me")))


def challenge(host, guest, **more):
    """A game that is being placed."""
    game = host.create(invite=guest.username, **more)
    ok(guest.act(game, "join"))
    return game


def win(winner, loser, **more):
    ok(loser.act(game := challenge(winner, loser, **more), "leave"))
    return game


def club_cup(club, pupils, **settings):
    """With these pupils entered by their leader."""
    cup = Cup(club.leader, club=club.id, **settings)
    cup.players |= {pupil.username: pupil for pupil in pupils}
    ok(cup.act(club.leader, "entrants", usernames=list(cup.players)))
    return cup
