"""What there is to read once a game has ended."""

from collections.abc import Iterator, Sequence
from typing import Annotated, TypedDict

from django.http import HttpResponse
from rest_framework.request import Request

from accounts.privacy import Viewer
from core.api.callers import Open
from core.api.replies import reply, to_json
from core.api.routes import Operation, Route
from core.rate_limits import charge
from games.lobby.api.lists import FilterQuery, game_filter
from games.play.api.base import GameRoute
from games.records import queries
from games.records.analysis import AnalysisJson, analysis_of
from games.records.queries import Record

NDJSON = "application/x-ndjson"


class Pending(TypedDict):
    detail: str
    retry_after: Annotated[int, "Seconds, as in `Retry-After`."]


PENDING = Pending(detail="The analysis is being worked out. Ask again shortly.", retry_after=1)


class GameRecord(GameRoute):
    tag = "Records"

    @Operation("get_record", Open.TO_ANYONE, {200: Record}, errors=["wrong_phase", "missing_scope"])
    def get(self, request: Request, game_id: str) -> HttpResponse:
        """Read an ended game as one self-contained document."""
        return reply(queries.record_of(self.game(), self.viewer))


class GameAnalysis(GameRoute):
    tag = "Records"

    @Operation(
        "get_analysis",
        Open.TO_ANYONE,
        {200: AnalysisJson, 202: Pending},
        errors=["wrong_phase", "missing_scope"],
    )
    def get(self, request: Request, game_id: str) -> HttpResponse:
        """Read how good, and how lucky, each shot of an ended game was.

        The answer is 202 while it is being worked out.
        """
        if document := analysis_of(self.game(), self.viewer):
            return reply(document)
        response = reply(PENDING, 202)
        response["Retry-After"] = PENDING["retry_after"]
        return response


class DownloadRoute(Route):
    def download(self, batches: Iterator[Sequence[object]]) -> HttpResponse:
        charge("exports", self.address)
        self.exchange.download = (b"".join(map(to_json, batch)) for batch in batches)
        return HttpResponse(content_type=NDJSON)


class PlayerRecords(DownloadRoute):
    tag = "Records"

    @Operation("export_player_records", Open.TO_ANYONE, {(200, NDJSON): Record}, query=FilterQuery)
    def get(self, request: Request, username: str) -> HttpResponse:
        """Download a player's public records, newest first, one on each line."""
        viewer, wanted = Viewer(self.reader), game_filter(self.query, self.reader)
        return self.download(queries.public_records(viewer.named(username), viewer, wanted))
