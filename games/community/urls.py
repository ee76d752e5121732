from django.urls import path

from games.community.api import me
from games.community.api.search import Players

urlpatterns = [
    path("players", Players.as_view()),
    path("me/preferences", me.MyPreferences.as_view()),
    path("me/blocks", me.Blocks.as_view()),
    path("me/blocks/<name:username>", me.OneBlock.as_view()),
    path("me/follows", me.Follows.as_view()),
    path("me/follows/<name:username>", me.OneFollow.as_view()),
    path("reports", me.Reports.as_view()),
    path("me/reports", me.MyReports.as_view()),
]
