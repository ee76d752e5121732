"""The part of the client that has the account's events sent to an address."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from seabattle_client._addresses import segment
from seabattle_client._connection import Connection
from seabattle_client._decoding import decode
from seabattle_client._filters import given


@dataclass(frozen=True, kw_only=True)
class Webhook:
    """`events` is None for all. Only a new one has its `secret`, which printing it leaves out."""

    id: str
    url: str
    events: tuple[str, ...] | None
    active: bool
    disabled_reason: str | None
    failing_since: datetime | None
    created_at: datetime
    secret: str | None = field(default=None, repr=False)


@dataclass(frozen=True, kw_only=True)
class Delivery:
    """`event` is its number in the account's log, and None for a test."""

    id: str
    type: str
    event: int | None
    status: str
    attempts: int
    response_status: int | None
    error: str | None
    created_at: datetime
    next_attempt_at: datetime | None


class Webhooks(Connection):
    def create_webhook(self, url: str, *, events: Sequence[str] | None = None) -> Webhook:
        """It lasts as long as this client's token."""
        body = given(url=url, events=[events] if isinstance(events, str) else events)
        return decode(Webhook, self._link.send("POST", "/webhooks", body=body, repeatable=False))

    def webhooks(self) -> list[Webhook]:
        return [decode(Webhook, row) for row in self._link.pages("/webhooks")]

    def delete_webhook(self, webhook_id: str) -> None:
        # A repeat would be refused as not found, though it had worked.
        self._link.send("DELETE", _path(webhook_id), repeatable=False)

    def test_webhook(self, webhook_id: str) -> Delivery:
        """Sends a `webhook_test` event. If that arrives, a webhook that was turned off is on again."""
        return decode(Delivery, self._link.send("POST", _path(webhook_id, "/test"), repeatable=False))

    def deliveries(self, webhook_id: str) -> Iterator[Delivery]:
        """Newest first."""
        return (decode(Delivery, row) for row in self._link.pages(_path(webhook_id, "/deliveries")))


def _path(webhook_id: str, route: str = "") -> str:
    return f"/webhooks/{segment(webhook_id)}{route}"
