import json
import logging
import re
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

import pytest
from django.db import IntegrityError
from django.db.models import F
from prometheus_client.parser import text_string_to_metric_families

from config.logs import JsonFormatter
from core import counters, redis_client
from games.api import index as rulesets
from games.models import Event, Game
from games.play.clock import sweep
from tests.support.players import PASSWORD, firing, ok

SCRAPER = {"Authorization": "Bearer the-scrapers-token"}


@pytest.fixture
def lines(api, caplog):
    caplog.set_level(logging.INFO, "seabattle.requests")
    written = []

    class Keeper(logging.Handler):
        def emit(self, record):
            written.append(JsonFormatter().format(record))

    logging.root.addHandler(keeper := Keeper())
    yield written
    logging.root.removeHandler(keeper)


def scrape(api):
    families = text_string_to_metric_families(api.http.get("/metrics", headers=SCRAPER).text)
    return {
        (
            sample.name.removeprefix("seabattle_"),
            *(value for _, value in sorted(sample.labels.items())),
        ): sample.value
        for family in families
        for sample in family.samples
    }


def test_metrics_are_closed_without_their_token(api, ada, settings):
    for headers in ({}, {"Authorization": "Bearer "}, ada.headers, SCRAPER):
        assert api.http.get("/metrics", headers=headers).status_code == 401
    settings.METRICS_TOKEN = "the-scrapers-token"
    assert [api.http.get("/metrics", headers=headers).status_code for headers in (ada.headers, SCRAPER)] == [
        401,
        200,
    ]


def test_metrics_add_up_every_process(api, ada, bob, settings):
    settings.METRICS_TOKEN = "the-scrapers-token"
    game = firing(ada, bob)
    sweep()
    counters.totals()
    redis_client.client().delete(counters.KEY)
    ok(ada.fire(game, "A1"))
    route = "/api/v1/games/<name:game_id>/shots"
    elsewhere = f"from core.counters import *; count('requests', '{route}', 'POST', '201', by=2); totals()"
    environment = {"DJANGO_SETTINGS_MODULE": "config.settings", "REDIS_URL": settings.REDIS_URL}
    subprocess.run([sys.executable, "-c", elsewhere], env=environment, check=True)

    ok(ada.put("/queue"))
    found = scrape(api)
    assert found["requests_total", "POST", route, "201"] == 3
    assert found["request_seconds_count", route] == found["request_seconds_bucket", "+Inf", route] == 1
    assert (found["live_games", "firing"], found["live_games", "waiting"]) == (1, 0)
    assert found["tickets", "human", "classic"] == found["redis_up",] == 1
    assert found["sweep_age_seconds",] > 0


def test_a_silent_computer_counts_as_overdue_although_the_sweep_keeps_putting_it_off(api, ada, settings):
    settings.METRICS_TOKEN = "the-scrapers-token"
    game = ada.create(options={"first_shot": "host"})
    ok(ada.act(game, "ready"))
    ok(ada.fire(game, "A1"))
    Game.objects.update(due_at=F("due_at") + timedelta(minutes=5))
    assert scrape(api)["overdue_games",] == 0
    last = Event.objects.latest("number")
    Event.objects.filter(number=last.number).update(data={**last.data, "at": "2020-01-01T00:00:00.000Z"})
    assert scrape(api)["overdue_games",] == 1


def test_the_docs_list_every_metric(api, settings):
    settings.METRICS_TOKEN = "the-scrapers-token"
    sweep()
    served = re.findall(
        r"^# TYPE seabattle_(\w+)", api.http.get("/metrics", headers=SCRAPER).text, re.MULTILINE
    )
    page = (Path(__file__).parents[2] / "docs/running/operations.md").read_text()
    assert set(served) == set(re.findall(r"`seabattle_(\w+)`", page))


def test_metrics_still_answer_without_redis(api, settings, monkeypatch):
    settings.METRICS_TOKEN = "the-scrapers-token"
    monkeypatch.setattr(redis_client, "_skip_until", float("inf"))
    assert (scrape(api)["redis_up",], scrape(api)["overdue_games",]) == (0, 0)


def test_a_requests_lines_carry_the_id_of_its_reply(api, lines, monkeypatch):
    monkeypatch.setattr(rulesets, "describe", lambda _: 1 / 0)
    api.http.event_hooks = {}
    response = api.get("/rulesets", headers={"X-Request-ID": 'forged"\tline'})
    failure, request = map(json.loads, lines)
    assert failure["request_id"] == request["request_id"] == response.headers["X-Request-ID"]
    assert failure["request_id"].isalnum()
    assert ("ZeroDivisionError" in failure["exception"], request["status"]) == (True, 500)
    assert (
        api.get("/me", headers={"X-Request-ID": "from-the-proxy"}).headers["X-Request-ID"] == "from-the-proxy"
    )


def test_logs_hold_no_token_password_or_fleet(api, lines):
    ada, bob = api.account("ada"), api.account("bob")
    game = firing(ada, bob)
    api.post("/tokens", {"username": PASSWORD, "password": PASSWORD})
    for path in (f"/tokens/{ada.token}", f"/games/{ada.token}", f"/{ada.token}", f"/me?token={ada.token}"):
        ada.get(path)
    with pytest.raises(IntegrityError) as refused:
        Game.objects.update(due_at=None)
    secrets = f"{ada.token} postgres://user:hunter2@host carrier/A1/across tug/T20/down"
    logging.getLogger("any").error(secrets, exc_info=refused.value)

    log = "\n".join(lines)
    assert game in log
    assert "Failing row contains" in log
    for secret in (ada.token, PASSWORD, "hunter2", "A1/", "T20/", "sides"):
        assert secret not in log
