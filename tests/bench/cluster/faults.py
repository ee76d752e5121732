"""Each fault: it is made, lasts, and is mended as the manual says. The shot timer is 30 s."""

import time
from contextlib import ExitStack

from tests.bench.cluster.next_release import roll_over

BRIEFLY = 15
PAST_THE_TIMER = 35
# What keepalived takes by default, and what stands for an operator or Patroni.
ADDRESS_MOVES_AFTER = 3
OPERATOR_ACTS_AFTER = 10


def lose(cluster, host, seconds):
    host.power_off()
    time.sleep(seconds)
    host.power_on()
    cluster.start(host)


def cut(host, others, seconds):
    with host.cut_from(*others):
        time.sleep(seconds)


def delay(hosts, milliseconds):
    with ExitStack() as stack:
        for host in hosts:
            stack.enter_context(host.delayed(milliseconds))
        time.sleep(PAST_THE_TIMER)


def lose_the_balancer(cluster):
    first, second = cluster.balancers
    first.power_off()
    time.sleep(ADDRESS_MOVES_AFTER)
    cluster.move_the_address(second)
    time.sleep(PAST_THE_TIMER - ADDRESS_MOVES_AFTER)
    first.power_on()
    cluster.start(first)
    cluster.balancers.reverse()


def lose_the_standby(cluster):
    database = cluster.database
    database.standby.power_off()
    time.sleep(OPERATOR_ACTS_AFTER)
    database.go_on_without_the_standby()
    database.standby.power_on()
    database.add_the_standby()


def lose_the_primary(cluster):
    """The service must be well again, and `backup` must work, while one of its two hosts is still dead."""
    database = cluster.database
    database.primary.power_off()
    time.sleep(OPERATOR_ACTS_AFTER)
    database.promote()
    cluster.until_well()
    cluster.manage("backup", str(cluster.folder / "backup.dump"))
    database.standby.power_on()
    database.add_the_standby()


def lose_the_primary_with_commits_waiting(cluster):
    """For longer than any of our time limits. A shot that anyone is told of meanwhile would be lost."""
    database = cluster.database
    with database.primary.cut_from(database.standby):
        time.sleep(PAST_THE_TIMER - OPERATOR_ACTS_AFTER)
        assert database.ask("SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'SyncRep'") != "0"
        database.primary.power_off()
    time.sleep(OPERATOR_ACTS_AFTER)
    database.promote()
    database.standby.power_on()
    database.add_the_standby()


FAULTS = {
    "none": lambda c: time.sleep(BRIEFLY),
    "web-lost": lambda c: lose(c, c.webs[0], PAST_THE_TIMER),
    "workers-lost": lambda c: lose(c, c.workers[0], BRIEFLY),
    "redis-lost": lambda c: lose(c, c.redis, BRIEFLY),
    "balancer-lost": lose_the_balancer,
    "standby-lost": lose_the_standby,
    "primary-lost": lose_the_primary,
    "web-cut-from-postgres": lambda c: cut(c.webs[1], c.postgres, PAST_THE_TIMER),
    "web-cut-from-redis": lambda c: cut(c.webs[0], [c.redis], BRIEFLY),
    "workers-cut-from-postgres": lambda c: cut(c.workers[1], c.postgres, BRIEFLY),
    "workers-cut-from-redis": lambda c: cut(c.workers[0], [c.redis], BRIEFLY),
    # 50 ms is added to every round trip to Redis, to the primary, and from that to the standby.
    "delay": lambda c: delay([c.database.primary, c.redis], 25),
    # After one promotion, so that `upgrade` finds a standby first in DATABASE_URL.
    "upgrade": roll_over,
    "commits-waiting": lose_the_primary_with_commits_waiting,
}
