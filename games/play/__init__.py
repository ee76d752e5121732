"""One game from its start to its end.

Locks are taken in one order: existing games, oldest first, then accounts by id. An account's lock
guards its ticket, ratings, caps and event counter.
"""
