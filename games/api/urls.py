from django.urls import path, register_converter
from django.urls.converters import StringConverter

from accounts.api import AccountLog, OneToken, Password, Tokens
from accounts.mail import api as mail
from accounts.oauth.api import Apps, OneApp
from accounts.webhooks import api as webhooks
from games.api.index import Rulesets
from games.community.api import me
from games.community.api.search import Players
from games.lobby.api.lists import MyGames, PlayerGames
from games.lobby.api.tables import Decline, Games, Join, Rematch
from games.matchmaking.api import Queue
from games.play.api.events import GameLog
from games.play.api.moves import Fleet, Leave, OneGame, Plan, Ready, Shots, Shuffle
from games.ratings.api import Leaderboard, RatingHistory
from games.records.api.accounts import Accounts, Guests, Me, OnePlayer
from games.records.api.games import GameAnalysis, GameRecord, PlayerRecords
from games.records.api.statistics import MyHeatmap, PlayerStats
from games.tournaments.api import entries, results


class Name(StringConverter):
    """Ids and usernames, trimmed. Anything else is no route, and so never reaches a query."""

    regex = r"\s*[A-Za-z0-9_-]{1,64}\s*"

    def to_python(self, value: str) -> str:
        return value.strip()


register_converter(Name, "name")

urlpatterns = [
    # These are tried in order, so play comes first.
    path("games/<name:game_id>", OneGame.as_view()),
    path("games/<name:game_id>/fleet", Fleet.as_view()),
    path("games/<name:game_id>/shuffle", Shuffle.as_view()),
    path("games/<name:game_id>/ready", Ready.as_view()),
    path("games/<name:game_id>/shots", Shots.as_view()),
    path("games/<name:game_id>/leave", Leave.as_view()),
    path("games/<name:game_id>/events", GameLog.as_view()),
    path("games/<name:game_id>/plan", Plan.as_view()),
    path("accounts", Accounts.as_view()),
    path("guests", Guests.as_view()),
    path("tokens", Tokens.as_view()),
    path("tokens/<name:token_id>", OneToken.as_view()),
    path("me", Me.as_view()),
    path("me/password", Password.as_view()),
    path("me/games", MyGames.as_view()),
    path("players/<name:username>", OnePlayer.as_view()),
    path("players/<name:username>/games", PlayerGames.as_view()),
    path("rulesets", Rulesets.as_view()),
    path("games", Games.as_view()),
    path("games/<name:game_id>/join", Join.as_view()),
    path("games/<name:game_id>/decline", Decline.as_view()),
    path("games/<name:game_id>/rematch", Rematch.as_view()),
    path("me/events", AccountLog.as_view()),
    path("queue", Queue.as_view()),
    path("leaderboard", Leaderboard.as_view()),
    path("players/<name:username>/ratings", RatingHistory.as_view()),
    path("games/<name:game_id>/record", GameRecord.as_view()),
    path("games/<name:game_id>/analysis", GameAnalysis.as_view()),
    path("players/<name:username>/records", PlayerRecords.as_view()),
    path("tournaments", entries.Tournaments.as_view()),
    path("me/tournaments", entries.MyTournaments.as_view()),
    path("tournaments/<name:tournament_id>", entries.OneTournament.as_view()),
    path("tournaments/<name:tournament_id>/join", entries.JoinTournament.as_view()),
    path("tournaments/<name:tournament_id>/withdraw", entries.Withdraw.as_view()),
    path("tournaments/<name:tournament_id>/start", entries.Start.as_view()),
    path("tournaments/<name:tournament_id>/cancel", entries.Cancel.as_view()),
    path("tournaments/<name:tournament_id>/standings", results.Standings.as_view()),
    path("tournaments/<name:tournament_id>/standings.csv", results.StandingsCsv.as_view()),
    path("tournaments/<name:tournament_id>/matches", results.Matches.as_view()),
    path("tournaments/<name:tournament_id>/records", results.TournamentRecords.as_view()),
    path("players", Players.as_view()),
    path("players/<name:username>/stats", PlayerStats.as_view()),
    path("me/heatmap", MyHeatmap.as_view()),
    path("me/preferences", me.MyPreferences.as_view()),
    path("me/blocks", me.Blocks.as_view()),
    path("me/blocks/<name:username>", me.OneBlock.as_view()),
    path("me/follows", me.Follows.as_view()),
    path("me/follows/<name:username>", me.OneFollow.as_view()),
    path("reports", me.Reports.as_view()),
    path("me/reports", me.MyReports.as_view()),
    path("me/export", me.MyExport.as_view()),
    path("webhooks", webhooks.Webhooks.as_view()),
    path("webhooks/<name:webhook_id>", webhooks.OneWebhook.as_view()),
    path("webhooks/<name:webhook_id>/test", webhooks.WebhookTests.as_view()),
    path("webhooks/<name:webhook_id>/deliveries", webhooks.Deliveries.as_view()),
    path("me/email", mail.MyEmail.as_view()),
    path("email-confirmations", mail.EmailConfirmations.as_view()),
    path("password-resets", mail.PasswordResets.as_view()),
    path("password-resets/confirm", mail.PasswordResetConfirmations.as_view()),
    path("apps", Apps.as_view()),
    path("apps/<name:app_id>", OneApp.as_view()),
]
