from django.urls import path

from games.ratings.api import Leaderboard, RatingHistory, Seasons

urlpatterns = [
    path("leaderboard", Leaderboard.as_view()),
    path("seasons", Seasons.as_view()),
    path("players/<name:username>/ratings", RatingHistory.as_view()),
]
