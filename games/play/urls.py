from django.urls import path

from games.play.api.events import GameLog
from games.play.api.moves import Fleet, Leave, OneGame, Plan, Ready, Salvos, Shots, Shuffle

urlpatterns = [
    path("games/<name:game_id>", OneGame.as_view()),
    path("games/<name:game_id>/fleet", Fleet.as_view()),
    path("games/<name:game_id>/shuffle", Shuffle.as_view()),
    path("games/<name:game_id>/ready", Ready.as_view()),
    path("games/<name:game_id>/shots", Shots.as_view()),
    path("games/<name:game_id>/salvos", Salvos.as_view()),
    path("games/<name:game_id>/leave", Leave.as_view()),
    path("games/<name:game_id>/events", GameLog.as_view()),
    path("games/<name:game_id>/plan", Plan.as_view()),
]
