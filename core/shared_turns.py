"""A queue in Redis that follows the rule of `core.turns`, for any number of workers.

It is a tree of sorted sets: a queue holds lanes, a lane addresses, an address accounts, and an account work.
Each set is in the order in which its members were last served, and taking goes down the first of each. So a
choice costs about the same however much is waiting. Any key may expire or be lost, which only drops work.
"""

import time
from typing import Any

from core import redis_client
from core.turns import Asker

SERVED_IS_REMEMBERED = 60

# The first four keys lead from the queue to an account. The fifth marks this work as waiting, so that it is
# done once however many have asked.
_PUT = """
    local work, now, seconds = unpack(ARGV)
    redis.call('SET', KEYS[5], 1, 'EX', seconds)
    local added = redis.call('ZADD', KEYS[4], 'NX', now, work)
    redis.call('EXPIRE', KEYS[4], seconds)
    for level = 1, 3 do
        local child = KEYS[level + 1]
        -- Those that were never served come before all others, in the order of their arrival.
        redis.call('ZADD', KEYS[level], 'NX', redis.call('GET', child .. '.served') or now - 1e9, child)
        redis.call('EXPIRE', KEYS[level], seconds)
    end
    return added
"""
_TAKE = """
    local now, remembered = unpack(ARGV)
    local function take(set, level)
        while true do
            local first = redis.call('ZRANGE', set, 0, 0)[1]
            if not first then return nil end
            local found
            if level == 4 then
                found = redis.call('DEL', KEYS[1] .. '.work.' .. first) == 1 and {first, set}
            else
                found = take(first, level + 1)
                if found then redis.call('SET', first .. '.served', now, 'EX', remembered) end
            end
            if level < 4 and redis.call('EXISTS', first) == 1 then
                redis.call('ZADD', set, now, first)
            else
                redis.call('ZREM', set, first)
            end
            if found then return found end
        end
    end
    return take(KEYS[1], 1)
"""


def put(queue: str, work: str, lane: str, asker: Asker, seconds: int) -> bool:
    """False if this asker has it waiting already. It is done once, at the first turn of any who asked."""
    path = [_key(queue), lane, asker.address, asker.account_id]
    keys = ["|".join(path[:length]) for length in range(1, len(path) + 1)] + [f"{path[0]}.work.{work}"]
    return bool(_run(_PUT, keys, work, time.time(), seconds))


def take(queue: str) -> tuple[str, str] | None:
    """The work whose turn it is, and the address that asked for it."""
    found = _run(_TAKE, [_key(queue)], time.time(), SERVED_IS_REMEMBERED)
    return (found[0].decode(), found[1].decode().split("|")[2]) if found else None


def has_work(queue: str) -> bool:
    return bool(redis_client.client().exists(_key(queue)))


def _key(queue: str) -> str:
    return f"seabattle.turns.{queue}"


def _run(script: str, keys: list[str], *values: str | float) -> Any:
    return redis_client.client().register_script(script)(keys, values)
