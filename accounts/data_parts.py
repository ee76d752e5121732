"""How a subject's `account_data.py` declares what it holds about an account.

Its `DOWNLOAD` maps a type of line to a function that gives those lines, a batch at a time. If it has a
function `erase`, that is called with the locked account, in the transaction that deletes it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from django.db.models import QuerySet

from accounts.models import Account

BATCH = 200

Batches = Iterator[Iterable[Any]]
Part = Callable[[Account], Batches]


def single(show: Callable[[Account], Any]) -> Part:
    return lambda account: iter([[show(account)]])


def each_row(rows: Callable[[Account], QuerySet[Any]], show: Callable[[Any], Any]) -> Part:
    return lambda account: (map(show, batch) for batch in batches(rows(account)))


def batches(rows: QuerySet[Any]) -> Iterator[Sequence[Any]]:
    """No query is open between one and the next."""
    rest = rows = rows.order_by("pk")
    while batch := list(rest[:BATCH]):
        yield batch
        rest = rows.filter(pk__gt=batch[-1].pk)
