"""Background work takes turns, by address and then by account."""

import pytest

from config.celery import app
from core import redis_client, shared_turns
from core.turns import Asker, Turns

# Named for their address, their account and their place in its line.
WORK = ["Ax1", "Ax2", "Ax3", "Ay1", "Ay2", "Bz1", "Bz2"]


def asker_of(work):
    return Asker(work[0], work[1])


class InOneProcess:
    def __init__(self):
        self.turns, self.waiting = Turns(), []

    def put(self, work):
        self.waiting.append((work, asker_of(work)))

    def take(self):
        first = next(self.turns.order(self.waiting))
        self.waiting.remove(first)
        self.turns.served(first[1])
        return first[0]


class InRedis:
    def put(self, work, lane="", seconds=30):
        shared_turns.put("test", work, lane, asker_of(work), seconds)

    def take(self):
        return (shared_turns.take("test") or [None])[0]


@pytest.fixture(params=[InOneProcess, InRedis])
def queue(request, database):
    return request.param()


def test_addresses_take_turns_and_so_do_the_accounts_at_one(queue):
    for work in WORK:
        queue.put(work)
    assert [queue.take() for _ in WORK] == ["Ax1", "Bz1", "Ay1", "Bz2", "Ax2", "Ay2", "Ax3"]


def test_a_newcomer_is_next_and_asking_one_at_a_time_jumps_no_line(queue):
    for work in WORK[:5]:
        queue.put(work)
    queue.take()
    queue.put("Bz1")
    assert queue.take() == "Bz1"
    queue.put("Bz2")
    assert [queue.take(), queue.take()] == ["Ay1", "Bz2"]


def test_a_whole_order_follows_the_same_rule():
    ordered = Turns().order((work, asker_of(work)) for work in WORK)
    assert [work for work, _ in ordered] == ["Ax1", "Bz1", "Ay1", "Bz2", "Ax2", "Ay2", "Ax3"]


def test_lanes_take_turns_and_work_waits_only_once(database):
    queue = InRedis()
    for work in [*WORK[:3], "Ax1"]:
        queue.put(work, "heavy")
    queue.put("Ax9", "quick")
    assert [queue.take() for _ in range(5)] == ["Ax1", "Ax9", "Ax2", "Ax3", None]
    assert not shared_turns.has_work("test")


def test_work_that_a_stranger_asked_for_first_comes_at_your_own_turn_and_once(database):
    queue = InRedis()
    for work in WORK[:3]:
        queue.put(work)
    shared_turns.put("test", "Ax3", "", Asker("B", "z"), 30)
    assert [shared_turns.take("test") for _ in range(4)] == [("Ax1", "A"), ("Ax3", "B"), ("Ax2", "A"), None]


def test_any_lost_key_only_drops_work(database):
    queue, client = InRedis(), redis_client.client()
    queue.put("Ax1")
    for key in client.keys("seabattle.turns.*"):
        client.flushdb()
        queue.put("Ax1")
        client.delete(key)
        queue.put("Ax2")
        assert "Ax2" in [queue.take(), queue.take()]
        assert (queue.take(), shared_turns.has_work("test")) == (None, False)


def test_choosing_reads_no_more_for_a_long_queue(database):
    def bytes_read_by_a_choice():
        before = redis_client.client().info("stats")["total_net_output_bytes"]
        queue.take()
        return redis_client.client().info("stats")["total_net_output_bytes"] - before

    queue = InRedis()
    for number in range(2000):
        queue.put(f"Ax{number}")
    assert bytes_read_by_a_choice() < 10_000


def test_the_services_own_work_is_not_queued_behind_analyses():
    def queue_of(task):
        return app.amqp.router.route({}, f"games.{task}")["queue"].name

    upkeep = (
        "pack_logs",
        "measure_fair_play",
        "measure_skill",
        "lobby.clear_old_rows",
        "players.clear_idle_guests",
    )
    assert (queue_of("analyse"), {*map(queue_of, upkeep)}) == ("analysis", {"upkeep"})
