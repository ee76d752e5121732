"""To everyone outside its club, a managed account does not exist. Routes are taken from the schema."""

import re
from datetime import UTC, datetime, timedelta
from itertools import product
from types import SimpleNamespace

import pytest

from accounts.online import note_seen
from tests.support.clubs import Class, challenge, club_cup, win
from tests.support.contract import operations, path_of
from tests.support.players import PASSWORD, ok, problem
from tests.support.streams import ACCEPT, stream
from tests.support.tournaments import Cup
from tests.support.websocket import Socket

NAMES = ["Zoë Quux", "José Quux", "Li Quux"]
NOBODY = "brave-otter-000000"


@pytest.fixture
def school(web, settings):
    """A public club, which shows outsiders most. `former` did all that a member can with Zoë, and left."""
    settings.RATE_LIMITS = False
    teacher, former, stranger, rival = map(web.api.account, ["teacher", "former", "stranger", "rival"])
    club, other = Class(teacher, NAMES, visibility="public"), Class(rival, ["Max"])
    club.admit(former)
    zoe, jose, li = pupils = club.pupils()
    ok(zoe.act(joined := teacher.create(opponent="player"), "join"))
    games = [win(zoe, jose), win(teacher, zoe), win(zoe, former), challenge(jose, zoe), challenge(former, li)]
    games += [joined, zoe.create(), zoe.create(opponent="player"), teacher.create(invite=zoe.username)]
    games += [zoe.create(invite="former"), former.create(invite=zoe.username), win(teacher, former)]
    tomorrow = (datetime.now(UTC) + timedelta(days=1)).isoformat()
    cup = club_cup(club, pupils, format="knockout", starts_at=tomorrow, repeat="weekly", time_zone="UTC")
    ok(cup.enter(former))
    cup.start()
    ok(cup.correct(cup.match_of("former"), "result", winner="former"))
    ok(cup.act(teacher, "sit-out", username=li.username))
    ok(cup.act(teacher, "join", username=li.username))
    cup.play_out(loser=lambda names: "former" if "former" in names else max(names))
    games[-1:-1] = [record["game"]["id"] for record in cup.records()][-1:]
    coming = club_cup(club, [zoe])
    ok(coming.enter(former))
    # A tournament that anyone can see stays without them.
    public = Cup(teacher, [former, stranger])
    assert problem(public.act(zoe, "join")) == (403, "account_required")
    assert problem(public.act(teacher, "entrants", usernames=[zoe.username])) == (403, "not_leader")
    assert problem(teacher.put(f"{public.path}/organisers/{zoe.username}"))[1] == "entry_refused"
    app = ok(former.post("/apps", {"name": "An app", "redirect_uris": ["http://127.0.0.1/back"]}))
    hook = ok(former.post("/webhooks", {"url": "https://bot.invalid/hook"}))
    ok(former.put(f"/me/follows/{zoe.username}"))
    ok(former.put(f"/me/blocks/{jose.username}"))
    ok(former.post("/reports", {"username": zoe.username, "reason": "name"}))
    ok(former.post(f"{club.path}/leave"))
    for outsider in (stranger, former):
        ok(outsider.put("/me/follows/teacher"))
    note_seen([each.account["id"] for each in (*pupils, teacher)])
    return SimpleNamespace(
        club=club,
        zoe=zoe,
        outsiders={
            "visitor": web.api,
            "stranger": stranger,
            "rival": rival,
            "former": former,
            "rival's pupil": other.pupils()[0],
        },
        secrets=["Quux", *(each.username for each in pupils), *(each.account["id"] for each in pupils)],
        ids={
            "game_id": games,
            "club_id": [club.id, other.id],
            "username": ["teacher", "former", zoe.username],
            "tournament_id": [cup.id, coming.id, public.id],
            "match_id": [cup.matches()[0]["id"]],
            "series_id": [cup.look()["series"]],
            "app_id": [app["id"]],
            "webhook_id": [hook["id"]],
        },
    )


def text_parameters(operation):
    """Those that could take a username."""
    return [
        each["name"]
        for each in operation["parameters"]
        if each["in"] == "query" and each["schema"].get("type") == "string" and not choices(each["schema"])
    ]


def choices(schema):
    flag = ["true", "false"] if schema.get("type") == "boolean" else []
    return schema.get("enum") or schema.get("x-extensible-enum") or flag


def readings(school):
    """Every GET in the schema, on everything that its path could name, with each value of each parameter.

    A route with a new kind of id fails here, until `school` has one that involves a managed member.
    """
    for (method, template), operation in operations().items():
        if method != "GET":
            continue
        names = re.findall(r"\{(\w+)\}", template)
        for index, values in enumerate(product(*(school.ids[name] for name in names))):
            path = path_of(template, **dict(zip(names, values, strict=True)))
            yield operation["operationId"], path, {}
            for each in operation["parameters"] if index == 0 else ():
                for value in choices(each["schema"]) if each["in"] == "query" else ():
                    yield operation["operationId"], path, {each["name"]: value}
            for name in text_parameters(operation) if index == 0 else ():
                for value in ("teacher", school.club.id, "Zoë", school.zoe.username[:-1]):
                    yield operation["operationId"], path, {name: value}


def shown(school, text):
    return [secret for secret in school.secrets if secret in text]


def test_no_route_shows_an_outsider_a_managed_member(school):
    asked = list(readings(school))
    leaks, answered = [], set()
    for (who, outsider), (name, path, query) in product(school.outsiders.items(), asked):
        if query and who not in ("visitor", "former"):
            continue
        reply = outsider.get(path, **query)
        leaks += [(who, path, query)] * bool(shown(school, reply.text))
        answered |= {name} if reply.is_success else set()
    assert leaks == []
    # The same search does find them for the club.
    own = [(name, school.club.leader.get(path)) for name, path, query in asked if not query]
    finding = {name for name, reply in own if "Quux" in reply.text}
    # A route that refused everyone would not have been tried at all.
    answered |= {name for name, reply in own if reply.is_success}
    assert {name for name, *_ in asked} - answered == set()
    assert finding >= {
        "get_game",
        "get_game_events",
        "get_record",
        "get_player",
        "list_player_games",
        "search_players",
        "export_me",
        "list_members",
        "export_members",
        "get_club_leaderboard",
        "list_club_games",
        "get_tournament",
        "list_my_tournaments",
        "get_standings",
        "export_standings",
        "list_matches",
        "get_tournament_history",
        "get_attendance",
        "export_tournament_records",
        "list_series_tournaments",
        "get_series_standings",
    }


def test_no_route_reads_or_changes_a_clubs_tournament_for_an_outsider(school):
    ids = {key: values[0] for key, values in school.ids.items()}
    bodies = [{}, {"username": "teacher"}, {"usernames": ["teacher"]}, {"reason": "Why", "winner": None}]
    bodies += [{"reason": "Why"}]

    def answers(outsider, **changed):
        return [
            outsider.request(method, path_of(template, **{**ids, **changed}), body).text
            for method, template in operations()
            if re.search(r"\{(tournament|series)_id\}", template)
            for body in ([None] if method in ("GET", "DELETE", "PUT") else bodies)
        ]

    former = school.outsiders["former"]
    expected = answers(former, tournament_id="none", series_id="none")
    for tournament_id in school.ids["tournament_id"][:2]:
        assert answers(former, tournament_id=tournament_id) == expected
    assert [each["club"] for each in ok(former.get("/me/tournaments"))["results"]] == [None]
    assert former.get("/tournaments", club=school.club.id).text == former.get("/tournaments", club="x").text


def test_asking_for_one_by_name_is_answered_as_for_nobody(school):
    def answers(outsider, name):
        for (method, template), operation in operations().items():
            ids = {key: values[0] for key, values in school.ids.items()}
            if "{username}" in template:
                yield outsider.request(method, path_of(template, **{**ids, "username": name}))
            for parameter in text_parameters(operation) if method == "GET" else ():
                yield outsider.get(path_of(template, **ids), **{parameter: name})
        yield outsider.post("/games", {"invite": name})
        yield outsider.post("/reports", {"username": name, "reason": "name"})
        yield outsider.post("/tokens", {"username": name, "password": PASSWORD})
        yield outsider.post("/password-resets", {"username": name})

    for who in ("visitor", "rival", "former"):
        expected = [(reply.status_code, reply.text) for reply in answers(school.outsiders[who], NOBODY)]
        assert [
            (reply.status_code, reply.text) for reply in answers(school.outsiders[who], school.zoe.username)
        ] == expected
    former = school.outsiders["former"]
    for way in (school.zoe.account["id"], school.ids["game_id"][2]):
        assert problem(former.put(f"/me/blocks/{way}"))[0] == 404


def test_no_list_count_or_id_gives_their_games_away(school):
    stranger, (*theirs, public) = school.outsiders["stranger"], school.ids["game_id"]
    for path in ("/games", "/players/teacher/games", f"{school.club.path}/games"):
        assert {game["id"] for game in ok(stranger.get(path))["results"]} <= {public}
    assert ok(stranger.get("/players/teacher/stats"))["games"] == 1
    assert ok(stranger.get("/me/follows"))["results"][0]["playing"] == []
    assert [(row["username"], row["games"]) for row in school.club.rows("leaderboard", stranger)] == [
        ("teacher", 0)
    ]
    for game, ask in product(theirs, (stranger.get, lambda path: stranger.post(f"{path}/join"))):
        assert ask(f"/games/{game}").text == ask("/games/none").text


def test_no_stream_or_socket_shows_one_either(school, web):
    streams = {
        name
        for each in operations().values()
        if "text/event-stream" in str(each["responses"])
        for name in [each["operationId"]]
    }
    paths = [path for name, path, query in readings(school) if name in streams and not query]
    followed = 0
    for outsider in school.outsiders.values():
        with Socket(web.url, outsider.token) as socket:
            for path in paths:
                answer = socket.ask("GET", path)
                assert shown(school, str(answer)) == []
                if answer["status"] != 200:
                    assert outsider.get(path, ACCEPT).status_code == answer["status"]
                    continue
                with stream(outsider, path) as events:
                    assert shown(school, str([next(events) for _ in answer["body"]["events"]])) == []
                followed += len(answer["body"]["events"])
    assert followed > 20


def test_a_spectators_stream_ends_when_a_managed_member_sits_down_or_they_leave_the_club(web):
    teacher, member = web.api.account(), web.api.account()
    club = Class(teacher)
    club.admit(member)
    path = f"/games/{(game := teacher.create(opponent='player'))}/events"
    with stream(web.api, path, after=1) as visitors, stream(member, path, after=1) as members:
        ok(club.pupils()[0].act(game, "join"))
        assert (list(visitors), next(members)["player"]["name"]) == ([], "Zoë")
        ok(teacher.delete(club.at(member)))
        assert [event["type"] for event in members] == ["placing_started"]
