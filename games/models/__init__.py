# ruff: noqa: F401
from games.models.fair_play import FairPlay
from games.models.games import Event, Game, Origin, PackedLog, Seat, Visibility
from games.models.liveness import AccountToClose, Heartbeat, Outage, Presence, Stall, WebProcess
from games.models.lobby import Challenge, IdempotencyKey
from games.models.matchmaking import Ticket
from games.models.ratings import Rating, RatingChange
from games.models.records import Analysis
from games.models.reports import Complaint, Report, ReportStatus
from games.models.seasons import Season, SeasonResult
from games.models.staff import ArrangedGame, AuditEntry, Note, SubmittedForm
from games.models.tournaments import (
    CoOrganiser,
    CorrectionToCount,
    Entrant,
    HistoryEntry,
    Match,
    MatchGame,
    Stage,
    Tournament,
    Withdrawal,
)
