from django.urls import path

from games.skill.api import PlayerSkill
from games.skill.versions_api import PlayerVersions, TokenVersion

urlpatterns = [
    path("players/<name:username>/skill", PlayerSkill.as_view()),
    path("players/<name:username>/versions", PlayerVersions.as_view()),
    path("tokens/current/version", TokenVersion.as_view()),
]
