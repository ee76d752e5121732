from django.urls import path

from games.records.api.games import GameAnalysis, GameRecord, PlayerRecords
from games.records.api.statistics import MyHeatmap, PlayerStats

urlpatterns = [
    path("games/<name:game_id>/record", GameRecord.as_view()),
    path("games/<name:game_id>/analysis", GameAnalysis.as_view()),
    path("players/<name:username>/records", PlayerRecords.as_view()),
    path("players/<name:username>/stats", PlayerStats.as_view()),
    path("me/heatmap", MyHeatmap.as_view()),
]
