from django.urls import path

from games.skill.api import PlayerSkill

urlpatterns = [
    path("players/<name:username>/skill", PlayerSkill.as_view()),
]
