from django.urls import path

from games.ratings.api import Leaderboard, RatingHistory

urlpatterns = [
    path("leaderboard", Leaderboard.as_view()),
    path("players/<name:username>/ratings", RatingHistory.as_view()),
]
