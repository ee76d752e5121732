from django.urls import path, register_converter
from django.urls.converters import StringConverter

from accounts import api as tokens
from accounts.oauth import api as apps
from games.api import events, play, players, ranked, records, rulesets, tables


class Name(StringConverter):
    """Ids and usernames, trimmed. Anything else is no route, and so never reaches a query."""

    regex = r"\s*[A-Za-z0-9_-]{1,64}\s*"

    def to_python(self, value: str) -> str:
        return value.strip()


register_converter(Name, "name")

urlpatterns = [
    # These are tried in order, so play comes first.
    path("games/<name:game_id>", play.OneGame.as_view()),
    path("games/<name:game_id>/fleet", play.Fleet.as_view()),
    path("games/<name:game_id>/shuffle", play.Shuffle.as_view()),
    path("games/<name:game_id>/ready", play.Ready.as_view()),
    path("games/<name:game_id>/shots", play.Shots.as_view()),
    path("games/<name:game_id>/leave", play.Leave.as_view()),
    path("games/<name:game_id>/events", events.GameLog.as_view()),
    path("accounts", players.Accounts.as_view()),
    path("guests", players.Guests.as_view()),
    path("tokens", tokens.Tokens.as_view()),
    path("tokens/<name:token_id>", tokens.OneToken.as_view()),
    path("me", players.Me.as_view()),
    path("me/password", tokens.Password.as_view()),
    path("me/games", players.MyGames.as_view()),
    path("players/<name:username>", players.OnePlayer.as_view()),
    path("players/<name:username>/games", players.PlayerGames.as_view()),
    path("rulesets", rulesets.Rulesets.as_view()),
    path("games", tables.Games.as_view()),
    path("games/<name:game_id>/join", tables.Join.as_view()),
    path("games/<name:game_id>/decline", tables.Decline.as_view()),
    path("games/<name:game_id>/rematch", tables.Rematch.as_view()),
    path("me/events", events.AccountLog.as_view()),
    path("queue", ranked.Queue.as_view()),
    path("leaderboard", ranked.Leaderboard.as_view()),
    path("players/<name:username>/ratings", ranked.RatingHistory.as_view()),
    path("games/<name:game_id>/record", records.GameRecord.as_view()),
    path("games/<name:game_id>/analysis", records.GameAnalysis.as_view()),
    path("players/<name:username>/records", records.PlayerRecords.as_view()),
    path("apps", apps.Apps.as_view()),
    path("apps/<name:app_id>", apps.OneApp.as_view()),
]
