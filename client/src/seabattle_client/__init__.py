"""The Python client for Sea Battle. What is exported here, and `errors`, is all that is public."""

from seabattle_client import errors
from seabattle_client._board import Board
from seabattle_client._bot import Bot
from seabattle_client._chart import Chart
from seabattle_client._client import Client
from seabattle_client._clubs import Card, Club, ClubStanding, Member
from seabattle_client._device import DeviceCode
from seabattle_client._mail import Email
from seabattle_client._models import (
    Account,
    Analysis,
    Event,
    FirstResult,
    Game,
    Layout,
    Options,
    Pause,
    Placement,
    Player,
    PlayerAnalysis,
    Rating,
    RatingChange,
    Result,
    Ship,
    Shot,
    ShotAnalysis,
    Site,
    Standing,
    Turn,
    UpcomingGame,
)
from seabattle_client._offline.built_in import BUILT_IN
from seabattle_client._offline.game import OfflineGame, make_chart
from seabattle_client._own_account import App, Token
from seabattle_client._people import (
    Block,
    Follow,
    Heatmap,
    ListedPlayer,
    PastRating,
    Preferences,
    Profile,
    Report,
    Stats,
    Streaks,
    Totals,
    WinsAndLosses,
)
from seabattle_client._queue import Ticket
from seabattle_client._rulesets import Ruleset, ShipClass
from seabattle_client._signatures import BadSignature, verify_webhook
from seabattle_client._tournament_models import (
    Attendance,
    Entrant,
    HistoryEntry,
    Match,
    Series,
    SeriesStanding,
    Tournament,
    TournamentPause,
)
from seabattle_client._verify.record import verify_record
from seabattle_client._webhooks import Delivery, Webhook

__all__ = [
    "BUILT_IN",
    "Account",
    "Analysis",
    "App",
    "Attendance",
    "BadSignature",
    "Block",
    "Board",
    "Bot",
    "Card",
    "Chart",
    "Client",
    "Club",
    "ClubStanding",
    "Delivery",
    "DeviceCode",
    "Email",
    "Entrant",
    "Event",
    "FirstResult",
    "Follow",
    "Game",
    "Heatmap",
    "HistoryEntry",
    "Layout",
    "ListedPlayer",
    "Match",
    "Member",
    "OfflineGame",
    "Options",
    "PastRating",
    "Pause",
    "Placement",
    "Player",
    "PlayerAnalysis",
    "Preferences",
    "Profile",
    "Rating",
    "RatingChange",
    "Report",
    "Result",
    "Ruleset",
    "Series",
    "SeriesStanding",
    "Ship",
    "ShipClass",
    "Shot",
    "ShotAnalysis",
    "Site",
    "Standing",
    "Stats",
    "Streaks",
    "Ticket",
    "Token",
    "Totals",
    "Tournament",
    "TournamentPause",
    "Turn",
    "UpcomingGame",
    "Webhook",
    "WinsAndLosses",
    "errors",
    "make_chart",
    "verify_record",
    "verify_webhook",
]
