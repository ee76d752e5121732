"""Who may do what: every route of the API and of the admin, tried by every role.

The roles: someone with no token; a guest; another account; the `owner` of the games, token and app that
are named; that owner with a token of one scope (`read`, `play`, `acct`); a suspended account; staff with
no role; a moderator; a fleet inspector who is also an operator; and a superuser.
Each sends its token and its session's cookie.
The API's rows are tried over HTTP and over the WebSocket, and the admin's over the staff API too.
The games are private, except for `public` and `rated`. So is the club, which `other` has joined.
"""

from datetime import timedelta
from http.cookies import SimpleCookie

import orjson
import pytest
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, resolve
from oauth2_provider.models import Application

from accounts.models import Account, TurnedOffApp
from accounts.usernames import save_with_name
from core.drafts import require_a_thread
from core.scheduling.bridge import Bridge
from core.sql import database_time
from games.models import AuditEntry, Tournament
from games.staff.actions.site import make_invite
from games.staff.declaring import ACTIONS
from tests.games.staff.staff import Staff, signed_in
from tests.support.clubs import Class
from tests.support.fleets import FLEETS
from tests.support.players import PASSWORD, firing, ok, placing
from tests.support.ranked import rated_win
from tests.support.tournaments import Cup
from tests.support.websocket import Socket

TABLE = """
                                 anon  guest other owner read  play  acct  susp  staff mod   insp  super
/api/v1
GET /                            ok    ok    ok    ok    ok    ok    ok    susp  ok    ok    ok    ok
GET /socket                      426   426   426   426   426   426   426   susp  426   426   426   426
POST /accounts                   ok    ok    ok    ok    ok    ok    ok    susp  ok    ok    ok    ok
POST /guests                     ok    ok    ok    ok    ok    ok    ok    susp  ok    ok    ok    ok
POST /tokens                     ok    ok    ok    ok    ok    ok    ok    susp  ok    ok    ok    ok
GET /tokens                      401   ok    ok    ok    scope scope ok    susp  ok    ok    ok    ok
PUT /tokens/current/version      401   ok    ok    ok    scope ok    scope susp  ok    ok    ok    ok
DELETE /tokens/current           401   ok    ok    ok    ok    ok    ok    susp  ok    ok    ok    ok
DELETE /tokens/{token}           401   404   404   ok    scope scope ok    susp  404   404   404   404
GET /me                          401   ok    ok    ok    ok    ok    ok    susp  ok    ok    ok    ok
DELETE /me                       401   ok    ok    ok    scope scope ok    susp  ok    ok    ok    ok
PUT /me/password                 401   guest ok    ok    scope scope ok    susp  ok    ok    ok    ok
GET /me/games                    401   ok    ok    ok    ok    ok    scope susp  ok    ok    ok    ok
GET /me/events                   401   ok    ok    ok    ok    ok    scope susp  ok    ok    ok    ok
POST /apps                       401   guest ok    ok    scope scope ok    susp  ok    ok    ok    ok
GET /apps                        401   ok    ok    ok    scope scope ok    susp  ok    ok    ok    ok
DELETE /apps/{app}               401   404   404   ok    scope scope ok    susp  404   404   404   404
GET /players/ada                 ok    ok    ok    ok    ok    ok    ok    susp  ok    ok    ok    ok
GET /players/ada/games           ok    ok    ok    ok    ok    ok    scope susp  ok    ok    ok    ok
GET /players/ada/ratings         ok    ok    ok    ok    ok    ok    ok    susp  ok    ok    ok    ok
GET /players/ada/records         ok    ok    ok    ok    ok    ok    ok    susp  ok    ok    ok    ok
POST /layouts                    ok    ok    ok    ok    ok    ok    ok    susp  ok    ok    ok    ok
GET /rulesets                    ok    ok    ok    ok    ok    ok    ok    susp  ok    ok    ok    ok
GET /players/ada/versions        ok    ok    ok    ok    ok    ok    ok    susp  ok    ok    ok    ok
GET /seasons                     ok    ok    ok    ok    ok    ok    ok    susp  ok    ok    ok    ok
GET /leaderboard                 ok    ok    ok    ok    ok    ok    ok    susp  ok    ok    ok    ok
PUT+DELETE /queue                401   guest ok    ok    scope ok    scope susp  ok    ok    ok    ok
GET /queue                       401   guest ok    ok    ok    ok    scope susp  ok    ok    ok    ok
GET /games                       ok    ok    ok    ok    ok    ok    scope susp  ok    ok    ok    ok
POST /games                      401   ok    ok    ok    scope ok    scope susp  ok    ok    ok    ok
/api/v1/games
GET /{public}                    ok    ok    ok    ok    ok    ok    scope susp  ok    ok    ok    ok
GET /{firing}                    404   404   404   ok    ok    ok    scope susp  404   404   404   404
POST /{open}/join                401   ok    ok    ok    scope ok    scope susp  ok    ok    ok    ok
POST /{challenge}/join           401   invit invit ok    scope ok    scope susp  invit invit invit invit
POST /{challenge}/decline        401   invit invit ok    scope ok    scope susp  invit invit invit invit
PUT /{placing}/fleet             401   404   404   ok    scope ok    scope susp  404   404   404   404
POST /{placing}/shuffle          401   404   404   ok    scope ok    scope susp  404   404   404   404
POST /{placing}/ready            401   404   404   ok    scope ok    scope susp  404   404   404   404
POST /{firing}/shots             401   404   404   ok    scope ok    scope susp  404   404   404   404
POST /{public}/shots             401   seat  seat  ok    scope ok    scope susp  seat  seat  seat  seat
POST /{salvo}/salvos             401   404   404   ok    scope ok    scope susp  404   404   404   404
PUT /{slow}/plan                 401   404   404   ok    scope ok    scope susp  404   404   404   404
GET /{firing}/shots              404   404   404   ok    ok    ok    scope susp  404   404   404   404
GET /{firing}/events             404   404   404   ok    ok    ok    scope susp  404   404   404   404
POST /{public}/leave             401   seat  seat  ok    scope ok    scope susp  seat  seat  seat  seat
POST /{rated}/rematch            401   seat  seat  ok    scope ok    scope susp  seat  seat  seat  seat
GET /{rated}/record              ok    ok    ok    ok    ok    ok    scope susp  ok    ok    ok    ok
GET /{ended}/record              404   404   404   ok    ok    ok    scope susp  404   404   404   404
GET /{ended}/analysis            404   404   404   ok    ok    ok    scope susp  404   404   404   404
/api/v1
GET /players                     ok    ok    ok    ok    ok    ok    ok    susp  ok    ok    ok    ok
GET /players/ada/skill           ok    ok    ok    ok    ok    ok    ok    susp  ok    ok    ok    ok
GET /players/ada/stats           ok    ok    ok    ok    ok    ok    ok    susp  ok    ok    ok    ok
GET /me/heatmap                  401   ok    ok    ok    ok    ok    scope susp  ok    ok    ok    ok
GET /me/preferences              401   ok    ok    ok    ok    ok    scope susp  ok    ok    ok    ok
PUT /me/preferences              401   ok    ok    ok    scope ok    scope susp  ok    ok    ok    ok
GET /me/blocks                   401   ok    ok    ok    ok    ok    scope susp  ok    ok    ok    ok
PUT+DELETE /me/blocks/bob        401   ok    ok    ok    scope ok    scope susp  ok    ok    ok    ok
GET /me/follows                  401   ok    ok    ok    ok    ok    scope susp  ok    ok    ok    ok
PUT+DELETE /me/follows/bob       401   ok    ok    ok    scope ok    scope susp  ok    ok    ok    ok
POST /reports                    401   guest ok    ok    scope ok    scope susp  ok    ok    ok    ok
GET /clubs                       ok    ok    ok    ok    ok    ok    scope susp  ok    ok    ok    ok
POST /clubs                      401   guest ok    ok    scope ok    scope susp  ok    ok    ok    ok
GET /me/clubs                    401   ok    ok    ok    ok    ok    scope susp  ok    ok    ok    ok
/api/v1/clubs
GET /{club}                      404   404   ok    ok    ok    ok    scope susp  404   404   404   404
GET /{club}/members              404   404   ok    ok    ok    ok    scope susp  404   404   404   404
GET /{club}/leaderboard          404   404   ok    ok    ok    ok    scope susp  404   404   404   404
GET /{club}/games                404   404   ok    ok    ok    ok    scope susp  404   404   404   404
GET /{club}/members.csv          401   404   lead  ok    ok    ok    scope susp  404   404   404   404
POST /{club}/join                401   guest ok    ok    scope ok    scope susp  code  code  code  code
POST /{club}/leave               401   404   ok    last  scope last  scope susp  404   404   404   404
PATCH+DELETE /{club}             401   404   lead  ok    scope scope ok    susp  404   404   404   404
POST /{club}/restore             401   404   lead  ok    scope scope ok    susp  404   404   404   404
POST /{club}/code                401   404   lead  ok    scope scope ok    susp  404   404   404   404
POST /{club}/members             401   404   lead  ok    scope scope ok    susp  404   404   404   404
/api/v1/clubs/{club}/members
PATCH+DELETE /{pupil}            401   404   lead  ok    scope scope ok    susp  404   404   404   404
POST /{pupil}/code               401   404   lead  ok    scope scope ok    susp  404   404   404   404
POST /{pupil}/restore            401   404   lead  ok    scope scope ok    susp  404   404   404   404
POST+DELETE /{pupil}/release     401   404   lead  ok    scope scope ok    susp  404   404   404   404
/api/v1
GET /me/reports                  401   ok    ok    ok    ok    ok    scope susp  ok    ok    ok    ok
GET /me/export                   401   ok    ok    ok    scope scope scope susp  ok    ok    ok    ok
POST /webhooks                   401   guest ok    ok    scope ok    scope susp  ok    ok    ok    ok
GET /webhooks                    401   ok    ok    ok    ok    ok    scope susp  ok    ok    ok    ok
DELETE /webhooks/{hook}          401   404   404   ok    scope 404   scope susp  404   404   404   404
POST /webhooks/{hook}/test       401   404   404   ok    scope 404   scope susp  404   404   404   404
GET /webhooks/{hook}/deliveries  401   404   404   ok    404   404   scope susp  404   404   404   404
GET /me/email                    401   ok    ok    ok    scope scope ok    susp  ok    ok    ok    ok
PUT+DELETE /me/email             401   guest ok    ok    scope scope ok    susp  ok    ok    ok    ok
POST /email-confirmations        link  link  link  link  link  link  link  susp  link  link  link  link
POST /password-resets            ok    ok    ok    ok    ok    ok    ok    susp  ok    ok    ok    ok
POST /password-resets/confirm    link  link  link  link  link  link  link  susp  link  link  link  link
GET /me/tournaments              401   ok    ok    ok    ok    ok    scope susp  ok    ok    ok    ok
GET /tournaments                 ok    ok    ok    ok    ok    ok    scope susp  ok    ok    ok    ok
POST /tournaments                401   guest ok    ok    scope ok    scope susp  ok    ok    ok    ok
/api/v1/tournaments
GET /{cup}                       ok    ok    ok    ok    ok    ok    scope susp  ok    ok    ok    ok
POST /{club_cup}/entrants        401   404   lead  ok    scope ok    scope susp  404   404   404   404
GET /{club_cup}                  404   404   ok    ok    ok    ok    scope susp  404   404   404   404
POST /{cup}/join                 401   guest ok    ok    scope ok    scope susp  ok    ok    ok    ok
POST /{cup}/withdraw             401   ok    ok    ok    scope ok    scope susp  ok    ok    ok    ok
POST /{cup}/start                401   org   org   ok    scope ok    scope susp  org   org   org   org
POST /{cup}/cancel               401   org   org   ok    scope ok    scope susp  org   org   org   org
PATCH /{cup}                     401   org   org   ok    scope ok    scope susp  org   org   org   org
POST /{cup}/sit-out              401   phase phase ok    scope ok    scope susp  phase phase phase phase
POST /{cup}/reinstate            401   org   org   ok    scope ok    scope susp  org   org   org   org
PUT+DELETE /{cup}/organisers/bob 401   org   org   ok    scope ok    scope susp  org   org   org   org
POST /{running}/pause            401   org   org   ok    scope ok    scope susp  org   org   org   org
POST /{running}/resume           401   org   org   ok    scope ok    scope susp  org   org   org   org
POST /{running}/next-round       401   org   org   ok    scope ok    scope susp  org   org   org   org
POST /{running}/finish           401   org   org   ok    scope ok    scope susp  org   org   org   org
POST /{running}/reopen           401   org   org   ok    scope ok    scope susp  org   org   org   org
GET /{running}/attendance        401   org   org   ok    ok    ok    scope susp  org   org   org   org
GET /{running}/history           ok    ok    ok    ok    ok    ok    ok    susp  ok    ok    ok    ok
GET /{cup}/standings             ok    ok    ok    ok    ok    ok    ok    susp  ok    ok    ok    ok
GET /{cup}/standings.csv         ok    ok    ok    ok    ok    ok    ok    susp  ok    ok    ok    ok
GET /{cup}/matches               ok    ok    ok    ok    ok    ok    ok    susp  ok    ok    ok    ok
GET /{cup}/records               ok    ok    ok    ok    ok    ok    ok    susp  ok    ok    ok    ok
/api/v1/tournaments/{running}/matches
POST+DELETE /{match}/replay      401   org   org   ok    scope ok    scope susp  org   org   org   org
POST+DELETE /{match}/result      401   org   org   ok    scope ok    scope susp  org   org   org   org
/api/v1/series
GET /{series}                    ok    ok    ok    ok    ok    ok    ok    susp  ok    ok    ok    ok
GET /{series}/standings          ok    ok    ok    ok    ok    ok    ok    susp  ok    ok    ok    ok
GET /{series}/tournaments        ok    ok    ok    ok    ok    ok    scope susp  ok    ok    ok    ok
/admin
GET /                            login login login login login login login login ok    ok    ok    ok
GET /login/                      ok    ok    ok    ok    ok    ok    ok    ok    ok    ok    ok    ok
POST /logout/                    ok    ok    ok    ok    ok    ok    ok    ok    ok    ok    ok    ok
GET+POST /password_change/       login login login login login login login login ok    ok    ok    ok
GET /password_change/done/       login login login login login login login login ok    ok    ok    ok
GET /jsi18n/                     login login login login login login login login ok    ok    ok    ok
GET /games/                      login login login login login login login login 404   ok    ok    ok
GET /games/auditentry/           login login login login login login login login 403   ok    403   ok
GET /second_factor/              login login login login login login login login ok    ok    ok    ok
GET /games/fairplay/             login login login login login login login login 403   ok    403   ok
GET /accounts/                   login login login login login login login login 404   ok    ok    ok
/admin/accounts/sitesettings
GET /                            login login login login login login login login 403   ok    ok    ok
GET /1/                          login login login login login login login login 403   ok    ok    ok
GET+POST /1/change_site/         login login login login login login login login 403   403   ok    ok
GET+POST /1/make_invite/         login login login login login login login login 403   403   ok    ok
GET+POST /1/withdraw_invite/     login login login login login login login login 403   403   ok    ok
/admin/oauth2_provider/application
GET /                            login login login login login login login login 403   ok    403   ok
GET /{on}/                       login login login login login login login login 403   ok    403   ok
GET+POST /{on}/turn_off/         login login login login login login login login 403   ok    403   ok
GET+POST /{off}/turn_on/         login login login login login login login login 403   ok    403   ok
/admin/games/game
GET /                            login login login login login login login login 403   ok    ok    ok
GET /{firing}/                   login login login login login login login login 403   ok    ok    ok
GET+POST /{firing}/extend/       login login login login login login login login 403   ok    403   ok
GET+POST /{firing}/award/        login login login login login login login login 403   ok    403   ok
GET+POST /{firing}/abort/        login login login login login login login login 403   ok    403   ok
GET+POST /{firing}/reveal/       login login login login login login login login 403   403   ok    ok
GET+POST /{rated}/annul/         login login login login login login login login 403   ok    403   ok
GET+POST /{firing}/pause/        login login login login login login login login 403   ok    403   ok
GET+POST /{held}/resume/         login login login login login login login login 403   ok    403   ok
GET+POST /{rated}/correct/       login login login login login login login login 403   ok    403   ok
GET+POST /{firing}/note/         login login login login login login login login 403   ok    403   ok
GET+POST /{firing}/remove_note/  login login login login login login login login 403   ok    403   ok
GET+POST /arrange/               login login login login login login login login 403   ok    403   ok
GET+POST /{firing}/delete/       login login login login login login login login 404   404   404   404
/admin/games/arrangedgame
GET /                            login login login login login login login login 403   ok    403   ok
GET /{arranged}/                 login login login login login login login login 403   ok    403   ok
GET+POST /{arranged}/call_off/   login login login login login login login login 403   ok    403   ok
/admin/games/season
GET /                            login login login login login login login login 403   ok    ok    ok
GET /{season}/                   login login login login login login login login 403   ok    ok    ok
GET+POST /add_season/            login login login login login login login login 403   403   ok    ok
GET+POST /{season}/change_season/ login login login login login login login login 403   403   ok    ok
GET+POST /{season}/remove_season/ login login login login login login login login 403   403   ok    ok
/admin/accounts/token
GET /                            login login login login login login login login 403   ok    ok    ok
GET /{mods}/                     login login login login login login login login 403   ok    404   ok
GET+POST /make_token/            login login login login login login login login 403   ok    ok    ok
GET+POST /{mods}/revoke_token/   login login login login login login login login 403   ok    404   ok
/admin/games/tournament
GET /                            login login login login login login login login 403   ok    403   ok
GET /{cup}/                      login login login login login login login login 403   ok    403   ok
GET+POST /{cup}/cancel/          login login login login login login login login 403   ok    403   ok
GET+POST /{cup}/remove_entrant/  login login login login login login login login 403   ok    403   ok
GET+POST /{cup}/start/           login login login login login login login login 403   ok    403   ok
GET+POST /{cup}/make_rated/      login login login login login login login login 403   ok    403   ok
GET+POST /{cup}/edit/            login login login login login login login login 403   ok    403   ok
GET+POST /{cup}/sit_out/         login login login login login login login login 403   ok    403   ok
GET+POST /{cup}/add_organiser/   login login login login login login login login 403   ok    403   ok
GET+POST /{running}/pause/       login login login login login login login login 403   ok    403   ok
GET+POST /{running}/next_round/  login login login login login login login login 403   ok    403   ok
GET+POST /{running}/replay/      login login login login login login login login 403   ok    403   ok
GET+POST /{running}/undo_replay/ login login login login login login login login 403   ok    403   ok
GET+POST /{running}/set_result/  login login login login login login login login 403   ok    403   ok
GET+POST /{running}/undo_result/ login login login login login login login login 403   ok    403   ok
GET+POST /{running}/remove_organiser/ login login login login login login login login 403   ok    403   ok
GET+POST /{running}/finish/      login login login login login login login login 403   ok    403   ok
GET+POST /{paused}/resume/       login login login login login login login login 403   ok    403   ok
GET+POST /{paused}/bring_back/   login login login login login login login login 403   ok    403   ok
GET+POST /{finished}/reopen/     login login login login login login login login 403   ok    403   ok
GET+POST /{removed}/reinstate/   login login login login login login login login 403   ok    403   ok
/admin/accounts/club
GET /                            login login login login login login login login 403   ok    403   ok
GET /{club}/                     login login login login login login login login 403   ok    403   ok
GET+POST /{club}/rename_club/    login login login login login login login login 403   ok    403   ok
GET+POST /{club}/close_club/     login login login login login login login login 403   ok    403   ok
GET+POST /{shut}/reopen_club/    login login login login login login login login 403   ok    403   ok
GET+POST /{club}/appoint_leader/ login login login login login login login login 403   ok    403   ok
/admin/games/report
GET /                            login login login login login login login login 403   ok    403   ok
GET /{report}/                   login login login login login login login login 403   ok    403   ok
GET+POST /{report}/act_on/       login login login login login login login login 403   ok    403   ok
GET+POST /{report}/dismiss/      login login login login login login login login 403   ok    403   ok
/admin/accounts/account
GET /                            login login login login login login login login 403   ok    403   ok
GET /{ada}/                      login login login login login login login login 403   ok    403   ok
GET+POST /{ada}/suspend/         login login login login login login login login 403   ok    403   ok
GET+POST /{susp}/restore/        login login login login login login login login 403   ok    403   ok
GET+POST /{ada}/revoke_tokens/   login login login login login login login login 403   ok    403   ok
GET+POST /{ada}/annul_all/       login login login login login login login login 403   ok    403   ok
GET+POST /{other}/set_password/  login login login login login login login login 403   ok    403   ok
GET+POST /{ada}/annul_pair/      login login login login login login login login 403   ok    403   ok
GET+POST /{ada}/rename/          login login login login login login login login 403   ok    403   ok
GET+POST /{ada}/delete_account/  login login login login login login login login 403   ok    403   ok
GET+POST /{other}/mark_as_bot/   login login login login login login login login 403   ok    403   ok
GET+POST /{bot}/mark_as_human/   login login login login login login login login 403   ok    403   ok
GET+POST /{ada}/note/            login login login login login login login login 403   ok    403   ok
GET+POST /{ada}/remove_note/     login login login login login login login login 403   ok    403   ok
GET+POST /add_account/           login login login login login login login login 403   ok    403   ok
GET+POST /{added}/password_link/ login login login login login login login login 403   ok    403   ok
GET+POST /{other}/set_roles/     login login login login login login login login 403   403   403   ok
"""
CODES = {
    "not_authenticated": "401",
    "not_found": "404",
    "missing_scope": "scope",
    "account_required": "guest",
    "suspended": "susp",
    "not_a_player": "seat",
    "not_invited": "invit",
    "not_leader": "lead",
    "last_leader": "last",
    "club_code_required": "code",
    "not_organiser": "org",
    "wrong_phase": "phase",
    "link_expired": "link",
    "upgrade_required": "426",
}
NEW = "another passphrase"
BODIES = {
    "POST accounts": {"username": "newcomer", "password": PASSWORD},
    "POST tokens": {"username": "ada", "password": PASSWORD},
    "PUT version": {"version": "1.1"},
    "DELETE me": {"password": PASSWORD},
    "PUT password": {"current_password": PASSWORD, "password": NEW},
    "POST apps": {"name": "An app", "redirect_uris": ["http://127.0.0.1/back"]},
    "PUT fleet": {"ships": FLEETS["classic"]},
    "POST shots": {"square": "A1"},
    "POST salvos": {"squares": ["A1", "A2", "A3", "A4", "A5"]},
    "PUT plan": {"squares": ["A1"]},
    "POST webhooks": {"url": "https://bot.invalid/hook"},
    "PUT email": {"email": "ada@mail.invalid", "password": PASSWORD},
    "DELETE email": {"password": PASSWORD},
    "POST email-confirmations": {"token": "made-up"},
    "POST password-resets": {"username": "ada"},
    "POST confirm": {"token": "made-up", "password": NEW},
    "POST clubs": {"name": "The club"},
    "POST entrants": {"usernames": ["pupil"]},
    "POST members": {"names": ["Zoë"]},
    "POST reports": {"username": "bob", "reason": "name"},
    "POST reinstate": {"username": "bob"},
    "POST replay": {"reason": "Again"},
    "POST result": {"winner": "ada", "reason": "Agreed"},
    "POST tournaments": {"name": "The cup", "format": "swiss"},
}
# Every form of the admin's finds what it needs here.
FORM = {"reason": "Why not", "winner": 0, "seconds": 60, "password": NEW, "again": NEW}
FORM |= {"username": "renamed", "uses": 1, "sign_ups": "open", "guests": "off", "maintenance": "off"}
FORM |= {
    "visitors": "auto",
    "name": "Renamed",
    "timer": "quick",
    "next_round": "manual",
    "account": "bob",
    "number": 1,
}
FORM |= {"leader": "bob"}
FORM |= {"text": "A note", "pairs": "ada v bob", "days": 1, "permissions": ["games.view_game"]}
FORM |= {"old_password": PASSWORD, "new_password1": NEW, "new_password2": NEW}


def rows():
    heading, *lines = TABLE.strip().splitlines()
    for line in lines:
        if line.startswith("/"):
            prefix = line
            continue
        methods, path, *cells = line.split()
        for method in methods.split("+"):
            yield method, prefix + path, dict(zip(heading.split(), cells, strict=True))


def routes(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + str(pattern.pattern).removeprefix("^")
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, route)
        else:
            yield route, pattern


def test_the_table_has_every_route_and_every_action():
    wanted = set()
    for route, pattern in routes(get_resolver().url_patterns):
        if route.startswith("api/v1/staff/"):
            continue  # `test_staff_api_permissions.py` tries the admin's rows there.
        if route.startswith("api/v1"):
            view = pattern.callback.view_class
            methods = [name.upper() for name in view.http_method_names if name != "head"]
            wanted |= {(method, route) for method in methods if view.operation_for(method)}
        elif route.startswith("admin/"):
            changes = "action" in pattern.default_args or pattern.name == "logout"
            wanted.add(("POST" if changes else "GET", route))
    tried = {
        (
            method,
            resolve(path.replace("{", "").replace("}", "").removesuffix("/" if "/v1" in path else "")).route,
        )
        for method, path, _ in rows()
    }
    assert wanted - tried == set()
    assert {action.name for action in ACTIONS} <= {route.split("/")[-2] for _, route in wanted}


def tournaments(ada, bob):
    """In each state that some correction needs."""
    starts_at = (database_time() + timedelta(days=1)).isoformat()
    cup = Cup(ada, [ada, bob], starts_at=starts_at, repeat="daily", time_zone="UTC")
    running = Cup(ada, [ada, bob], next_round="manual", options={"first_shot": "host"}).start()
    Tournament.objects.filter(id=running.id).update(rounds=2)
    [match] = running.play_round().matches()
    ok(running.correct(match, "replay"))
    ok(running.correct(match, "result", winner="bob"))
    ok(ada.put(f"{running.path}/organisers/bob"))
    paused, finished = (Cup(bob, [ada], format="arena", minutes=5).start() for _ in "12")
    removed = Cup(bob, [ada])
    for each, verb, body in [
        (paused, "pause", {}),
        (paused, "sit-out", {"username": "ada"}),
        (finished, "finish", {}),
        (removed, "withdraw", {"username": "ada"}),
    ]:
        ok(each.act(bob, verb, **body))
    cups = {
        "cup": cup,
        "running": running.advance(),
        "paused": paused,
        "finished": finished,
        "removed": removed,
    }
    return {name: each.id for name, each in cups.items()} | {
        "match": match["id"],
        "series": cup.look()["series"],
    }


@pytest.fixture
def world(api, ada, bob, settings):
    """Each role's token and session, and the ids that the table names."""
    settings.RATE_LIMITS = False
    players = {name: api.account(f"a-{name}") for name in ("other", "susp", "staff", "mod", "insp", "super")}
    players |= {"guest": api.guest(), "owner": ada}
    for role, scope in {"read": "read", "play": "play", "acct": "account"}.items():
        players[role] = ada.with_token(scopes=[scope])
    staff = {
        "staff": Staff(players["staff"]),
        "mod": Staff(players["mod"], "Moderator"),
        "insp": Staff(players["insp"], "Fleet inspector", "Operator"),
        "super": Staff(players["super"], superuser=True),
    }
    callers = {role: (player.headers, signed_in(player).cookies) for role, player in players.items()}
    callers |= {
        role: (each.player.headers, each.pass_second_factor().client.cookies) for role, each in staff.items()
    }
    superuser, bot, script = staff["super"], api.account(), staff["mod"].script()
    superuser.did("suspend", players["susp"])
    superuser.did("mark_as_bot", bot)
    on, off = (
        Application.objects.get(client_id=ok(bob.post("/apps", BODIES["POST apps"]))["id"]) for _ in "12"
    )
    TurnedOffApp.objects.create(app=off)

    club = Class(ada)
    club.admit(players["other"])
    save_with_name(Account.objects.any_named(club.cards[0]["username"]), "pupil")
    ok(ada.delete((shut := Class(ada, names=())).path))

    ids = {
        **tournaments(ada, bob),
        "club": club.id,
        "shut": shut.id,
        "club_cup": Cup(ada, club=club.id).id,
        "pupil": "pupil",
        "rated": rated_win(ada, bob),
        "public": firing(ada, bob),
        "held": firing(ada, bob),
        "firing": firing(ada, bob, visibility="private"),
        "salvo": firing(ada, bob, "salvo", visibility="private"),
        "slow": firing(ada, bob, visibility="private", timer="daily"),
        "hook": ok(ada.post("/webhooks", BODIES["POST webhooks"]))["id"],
        "placing": placing(ada, bob, visibility="private"),
        "ended": placing(ada, bob, visibility="private"),
        "open": bob.create(opponent="player", visibility="private"),
        "challenge": bob.create(invite="ada"),
        "token": ok(ada.post("/tokens", BODIES["POST tokens"]))["id"],
        "app": ok(ada.post("/apps", BODIES["POST apps"]))["id"],
        "report": ok(ada.post("/reports", BODIES["POST reports"]))["id"],
        "on": on.id,
        "off": off.id,
        "invite": make_invite(None, 1, "To withdraw", 1).id,
        "bot": bot.account["id"],
        "bob": bob.account["id"],
        "ada": ada.account["id"],
        **{role: players[role].account["id"] for role in ("other", "susp")},
    }
    ok(bob.act(ids["ended"], "leave"))
    ok(script.do(f"/games/{ids['held']}/pause"))
    ids["game_note"] = ok(script.do(f"/games/{ids['firing']}/note", text="Hm"))["game"]["notes"][0]["id"]
    ids["account_note"] = ok(script.do("/accounts/ada/note", text="Hm"))["account"]["notes"][0]["id"]
    ids["added"] = ok(script.do("/accounts", username="added"))["account"]["id"]
    tomorrow = (database_time() + timedelta(days=1)).isoformat()
    ids["arranged"] = ok(script.do("/games", pairs=[["ada", "bob"]], starts_at=tomorrow))["games"][0]["id"]
    later = (database_time() + timedelta(days=200)).isoformat()
    ids["season"] = ok(superuser.script().do("/seasons", name="Spring", ends_at=later))["season"]["id"]
    ids["mods"] = ok(script.get("/token"))["id"]
    # Whichever seat won it, the forms' `winner` is a change.
    if ada.look(ids["rated"])["result"]["winner"] == FORM["winner"]:
        ok(script.do(f"/games/{ids['rated']}/correct", winner=1 - FORM["winner"]))
    return {"anon": ({}, {}), **callers}, ids


def body_for(method, path):
    return BODIES.get(f"{method} {path.rstrip('/').rpartition('/')[2]}", {})


def form_for(path, ids):
    note = ids["game_note" if "/game/" in path else "account_note"]
    named = {"entrant": ids["ada"], "opponent": ids["bob"], "invite": ids["invite"], "match": ids["match"]}
    if "/season/" in path:
        named["ends_at"] = (database_time() + timedelta(days=300)).isoformat()
    return FORM | named | {"note": note}


def attempt(client, method, path, headers, form):
    if path.startswith("/api"):
        body = orjson.dumps(body_for(method, path))
        response = client.generic(method, path, body, "application/json", headers=headers)
        code = response.json()["code"] if response.status_code >= 400 else "ok"
        return CODES.get(code, code)

    entries = AuditEntry.objects.count()
    response = (
        client.post(path, form, headers=headers) if method == "POST" else client.get(path, headers=headers)
    )
    outcome = "ok" if response.status_code < 400 else str(response.status_code)
    if response.get("Location", "").startswith("/admin/login/"):
        outcome = "login"
    changes = method == "POST" and outcome == "ok" and not path.endswith("/logout/")
    return outcome if AuditEntry.objects.count() == entries + changes else f"{outcome}, wrongly audited"


@pytest.mark.parametrize("part", ["/api", "/admin"])
def test_each_role_can_do_what_the_table_says_and_no_more(world, part):
    callers, ids = world
    client, wrong = Client(), []
    for method, path, cells in rows():
        for role, expected in cells.items() if path.startswith(part) else ():
            headers, cookies = callers[role]
            client.cookies = SimpleCookie({name: cookie.value for name, cookie in cookies.items()})
            # Rolled back, so that every cell meets the same world.
            with transaction.atomic():
                outcome = attempt(
                    client,
                    method,
                    path.format(**ids),
                    headers,
                    form_for(path, ids),
                )
                transaction.set_rollback(True)
            if outcome != expected:
                wrong.append(f"{method} {path} as {role}: {outcome}, not {expected}")
    assert not wrong, "\n".join(wrong)


@pytest.fixture
def changing_nothing(monkeypatch):
    """Each request to the web server is rolled back."""
    call = Bridge._call

    def rolled_back(*arguments):
        require_a_thread()
        with transaction.atomic():
            answer = call(*arguments)
            transaction.set_rollback(True)
        return answer

    monkeypatch.setattr(Bridge, "_call", rolled_back)
    for signal in (request_started, request_finished):
        monkeypatch.setattr(
            signal, "receivers", [each for each in signal.receivers if each[1]() is not close_old_connections]
        )


def test_the_socket_allows_each_role_just_the_same(world, web, changing_nothing):
    callers, ids = world
    table, wrong = [row for row in rows() if row[1].startswith("/api")], []
    for role, (headers, _) in callers.items():
        with Socket(web.url, hello=False) as socket:
            socket.send(type="hello", token=headers["Authorization"].split()[1] if headers else None)
            refused = (welcome := socket.next())["type"] == "problem"
            for method, path, cells in table:
                answer = (
                    welcome if refused else socket.ask(method, path.format(**ids), body_for(method, path))
                )
                code = answer["body"]["code"] if refused or answer["status"] >= 400 else "ok"
                if CODES.get(code, code) != cells[role]:
                    wrong.append(f"{method} {path} as {role}: {code}, not {cells[role]}")
    assert not wrong, "\n".join(wrong)
