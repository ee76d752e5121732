from django.urls import path

from games.lobby.api.layouts import Layouts
from games.lobby.api.lists import MyGames, PlayerGames
from games.lobby.api.tables import Decline, Games, Join, Rematch

urlpatterns = [
    path("me/games", MyGames.as_view()),
    path("players/<name:username>/games", PlayerGames.as_view()),
    path("layouts", Layouts.as_view()),
    path("games", Games.as_view()),
    path("games/<name:game_id>/join", Join.as_view()),
    path("games/<name:game_id>/decline", Decline.as_view()),
    path("games/<name:game_id>/rematch", Rematch.as_view()),
]
