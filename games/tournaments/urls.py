from django.urls import path

from games.tournaments.api import entries, results

urlpatterns = [
    path("tournaments", entries.Tournaments.as_view()),
    path("me/tournaments", entries.MyTournaments.as_view()),
    path("tournaments/<name:tournament_id>", entries.OneTournament.as_view()),
    path("tournaments/<name:tournament_id>/join", entries.JoinTournament.as_view()),
    path("tournaments/<name:tournament_id>/withdraw", entries.Withdraw.as_view()),
    path("tournaments/<name:tournament_id>/start", entries.Start.as_view()),
    path("tournaments/<name:tournament_id>/cancel", entries.Cancel.as_view()),
    path("tournaments/<name:tournament_id>/standings", results.Standings.as_view()),
    path("tournaments/<name:tournament_id>/standings.csv", results.StandingsCsv.as_view()),
    path("tournaments/<name:tournament_id>/matches", results.Matches.as_view()),
    path("tournaments/<name:tournament_id>/records", results.TournamentRecords.as_view()),
]
