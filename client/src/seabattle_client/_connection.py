"""What the players' client and the staff's share: one server, one token, and any route by its path."""

from collections.abc import Mapping
from typing import Any, Self

from seabattle_client._link import Link


class Connection:
    _link: Link

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._link.http.close()

    @property
    def url(self) -> str:
        return self._link.url

    @property
    def token(self) -> str | None:
        return self._link.token

    @property
    def retry_for(self) -> float:
        return self._link.retry_for

    @retry_for.setter
    def retry_for(self, seconds: float) -> None:
        self._link.retry_for = seconds

    def request(
        self, method: str, path: str, body: Any = None, *, query: Mapping[str, Any] | None = None
    ) -> Any:
        """The JSON of any route, by its path under /api/v1. Only a GET is taken to be safe to repeat."""
        repeatable = method.upper() == "GET"
        return self._link.send(method, "/" + path.lstrip("/"), body=body, query=query, repeatable=repeatable)
