"""Answering a request on the event loop, with no thread of its own. It is what makes a shot cheap.

The view runs as usual, but may wait for nothing. It leaves its one write in a draft, and its reply is held
back until that write has been committed, in one statement with other requests' writes. If the view needs
anything more, or the write does not go in, the draft and its reply are thrown away. The request is then put
to the view again, on a thread.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

# Commits some writes at once, and says of each whether it went in.
Commit = Callable[[Sequence[Any]], Sequence[bool]]


class NeedsThread(BaseException):
    """Not an `Exception`, so that no view or middleware makes a reply of it."""


@dataclass(slots=True)
class Draft:
    commit: Commit | None = None
    write: Any = None
    # Logs and counts the request, given its status. That waits until the outcome is known.
    record: Callable[[int], None] | None = None


class _ThisThread(threading.local):
    draft: Draft | None = None


_this_thread = _ThisThread()


@contextmanager
def drafting() -> Iterator[Draft]:
    _this_thread.draft = draft = Draft()
    try:
        yield draft
    finally:
        _this_thread.draft = None


def current_draft() -> Draft | None:
    return _this_thread.draft


def require_a_thread() -> None:
    """Before anything that waits for Postgres or Redis. Django refuses the ORM on an event loop by itself."""
    if _this_thread.draft:
        raise NeedsThread
