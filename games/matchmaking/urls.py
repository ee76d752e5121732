from django.urls import path

from games.matchmaking.api import Queue

urlpatterns = [
    path("queue", Queue.as_view()),
]
