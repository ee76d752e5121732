from django.urls import path

from games.sandbox.api import Advance, Faults, Peek, Scenarios, StagedGames, TrafficLog

urlpatterns = [
    path("sandbox/scenarios", Scenarios.as_view()),
    path("sandbox/games", StagedGames.as_view()),
    path("sandbox/games/<name:game_id>", Peek.as_view()),
    path("sandbox/games/<name:game_id>/advance", Advance.as_view()),
    path("sandbox/faults", Faults.as_view()),
    path("sandbox/traffic", TrafficLog.as_view()),
]
