from django.urls import path

from games.players.api import Accounts, Guests, Me, MyExport, OnePlayer

urlpatterns = [
    path("accounts", Accounts.as_view()),
    path("guests", Guests.as_view()),
    path("me", Me.as_view()),
    path("players/<name:username>", OnePlayer.as_view()),
    path("me/export", MyExport.as_view()),
]
