import pytest
from seabattle_client import errors

from games.staff.actions.site import change_site, make_invite
from tests.support.players import PASSWORD
from tests.support.ranked import rated_win


def test_preferences_follows_and_blocks(bots, connect):
    ada, bob = map(connect, bots)
    assert ada.set_preferences(challenges="following", timers=["quick"]) == ada.preferences()
    assert (ada.set_preferences(show_online=False).timers, ada.preferences().show_online) == (
        ("quick",),
        False,
    )
    with pytest.raises(errors.ChallengeRefused, match="following"):
        bob.create_game(invite="ada", timer="quick")
    ada.follow("bob")
    assert [player.username for player in bob.players("A", kind="bot", challengeable=True)] == ["ada"]
    challenge = bob.create_game(invite="ada", timer="quick")
    assert [each.username for each in ada.follows()] == ["bob"]
    ada.unfollow("bob")
    assert list(ada.follows()) == []
    ada.block(challenge.id)
    assert [each.username for each in ada.blocks()] == ["bob"]
    ada.unblock("bob")
    assert (list(ada.follows()), list(ada.blocks())) == ([], [])


def test_reports_statistics_and_the_download(bots, connect):
    ada, game = connect(bots[0]), rated_win(*bots)
    report = ada.report(None, "abuse", text="Left at once", game=game)
    assert (report.username, report.status, list(ada.my_reports())) == ("bob", "open", [report])
    stats = ada.stats("ada", against="bob")
    assert (stats.wins, stats.streaks.current, stats.by_ruleset["ten_ship"].games) == (1, 1, 0)
    assert ada.heatmap().squares == ((0,) * 10,) * 10
    assert [row.username for row in ada.leaderboard(around="bob")] == ["ada", "bob"]
    assert [line["data"]["game"]["id"] for line in ada.export() if line["type"] == "record"] == [game]


def test_an_invited_sign_up_and_the_sites_settings(connect):
    change_site(None, 1, "A school's", sign_ups="invite", announcement="Welcome")
    client = connect()
    assert (client.site().sign_ups, client.site().announcement) == ("invite", "Welcome")
    with pytest.raises(errors.SignUpsClosed):
        client.sign_in_or_up("pupil", PASSWORD)
    code = make_invite(None, 1, "For one", 1).code
    assert client.sign_in_or_up("pupil", PASSWORD, invite_code=code).username == "pupil"
