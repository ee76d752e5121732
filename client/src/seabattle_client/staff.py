"""The staff API, for a script that has a staff token."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from typing import Any
from uuid import uuid4

from seabattle_client._addresses import API, DEFAULT_URL, segment
from seabattle_client._decoding import Model, decode
from seabattle_client._link import Link
from seabattle_client._rulesets import as_json
from seabattle_client._staff_models import Account, ArrangedGame, AuditEntry, Done, Game, Report, Site
from seabattle_client._webhooks import Webhooks

__all__ = ["Account", "ArrangedGame", "AuditEntry", "Done", "Game", "Report", "Site", "StaffClient"]

# Python keeps the word `from` for itself.
_FILTERS = {"since": "from", "until": "to"}


class StaffClient(Webhooks):
    """Each action takes its route's fields, `dry_run`, and a `key` that makes it count once however often
    the script is run. With no `key`, a call has one of its own, so that a retry counts once.
    """

    def __init__(self, url: str = DEFAULT_URL, token: str | None = None, *, retry_for: float = 60) -> None:
        self._link = Link(url, token, retry_for, f"{API}/staff")

    def games(self, q: str | None = None, **filters: Any) -> Iterator[Game]:
        return self._list(Game, "/games", q, filters)

    def arranged_games(self, q: str | None = None) -> Iterator[ArrangedGame]:
        """Those that are yet to start."""
        return self._list(ArrangedGame, "/arranged-games", q, {})

    def accounts(self, q: str | None = None, **filters: Any) -> Iterator[Account]:
        return self._list(Account, "/accounts", q, filters)

    def reports(self, q: str | None = None, **filters: Any) -> Iterator[Report]:
        return self._list(Report, "/reports", q, filters)

    def audit(self, q: str | None = None, **filters: Any) -> Iterator[AuditEntry]:
        return self._list(AuditEntry, "/audit", q, filters)

    def game(self, game_id: str) -> Game:
        return decode(Game, self._link.send("GET", f"/games/{segment(game_id)}"))

    def account(self, username: str) -> Account:
        """An account's id does as well as its name, here and in `on_account`."""
        return decode(Account, self._link.send("GET", f"/accounts/{segment(username)}"))

    def report(self, report_id: str) -> Report:
        return decode(Report, self._link.send("GET", f"/reports/{segment(report_id)}"))

    def site(self) -> Site:
        return decode(Site, self._link.send("GET", "/site"))

    def on_game(self, game_id: str, action: str, /, *, reason: str, **fields: Any) -> Done:
        return self.act(f"/games/{segment(game_id)}/{segment(action)}", reason=reason, **fields)

    def on_account(self, username: str, action: str, /, *, reason: str, **fields: Any) -> Done:
        return self.act(f"/accounts/{segment(username)}/{segment(action)}", reason=reason, **fields)

    def on_report(self, report_id: str, action: str, /, *, reason: str, **fields: Any) -> Done:
        return self.act(f"/reports/{segment(report_id)}/{segment(action)}", reason=reason, **fields)

    def add_account(self, username: str, *, reason: str, **fields: Any) -> Done:
        return self.act("/accounts", reason=reason, username=username, **fields)

    def arrange(self, pairs: Iterable[Sequence[str]], *, reason: str, **fields: Any) -> Done:
        if "rules" in fields:
            fields["rules"] = as_json(fields["rules"])
        return self.act("/games", reason=reason, pairs=[*map(list, pairs)], **fields)

    def change_site(self, *, reason: str, key: str | None = None, **settings: Any) -> Done:
        return self._act("PATCH", "/site", key, {"reason": reason, **settings})

    def act(self, path: str, /, *, reason: str, key: str | None = None, **fields: Any) -> Done:
        """Any action, by its path under /api/v1/staff."""
        return self._act("POST", "/" + path.lstrip("/"), key, {"reason": reason, **fields})

    def _act(self, method: str, path: str, key: str | None, body: Mapping[str, Any]) -> Done:
        # A header holds only ASCII, and a key may be made from a file's name.
        headers = {"Idempotency-Key": (key or uuid4().hex).encode("unicode_escape").decode().strip()}
        return decode(Done, self._link.send(method, path, body=_with_times(body), headers=headers))

    def _list(
        self, model: type[Model], path: str, q: str | None, filters: Mapping[str, Any]
    ) -> Iterator[Model]:
        query = {_FILTERS.get(name, name): value for name, value in _with_times(filters).items()}
        if isinstance(query.get("ranked"), bool):
            query["ranked"] = "yes" if query["ranked"] else "no"
        return (decode(model, row) for row in self._link.pages(path, q=q, **query))


def _with_times(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value.isoformat() if isinstance(value, date) else value for name, value in values.items()}
