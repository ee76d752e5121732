from django.urls import path

from games.tournaments.api import entries, matches, results, running, series, settings

ONE = "tournaments/<name:tournament_id>"

urlpatterns = [
    path("tournaments", settings.Tournaments.as_view()),
    path("me/tournaments", settings.MyTournaments.as_view()),
    path(ONE, settings.OneTournament.as_view()),
    path(f"{ONE}/join", entries.JoinTournament.as_view()),
    path(f"{ONE}/entrants", entries.Entrants.as_view()),
    path(f"{ONE}/sit-out", entries.SitOut.as_view()),
    path(f"{ONE}/withdraw", entries.Withdraw.as_view()),
    path(f"{ONE}/reinstate", entries.Reinstate.as_view()),
    path(f"{ONE}/start", running.Start.as_view()),
    path(f"{ONE}/pause", running.Pause.as_view()),
    path(f"{ONE}/resume", running.Resume.as_view()),
    path(f"{ONE}/next-round", running.NextRound.as_view()),
    path(f"{ONE}/finish", running.Finish.as_view()),
    path(f"{ONE}/reopen", running.Reopen.as_view()),
    path(f"{ONE}/cancel", running.Cancel.as_view()),
    path(f"{ONE}/organisers/<name:username>", running.CoOrganiser.as_view()),
    path(f"{ONE}/attendance", running.WhoIsHere.as_view()),
    path(f"{ONE}/standings", results.Standings.as_view()),
    path(f"{ONE}/standings.csv", results.StandingsCsv.as_view()),
    path(f"{ONE}/matches", results.Matches.as_view()),
    path(f"{ONE}/matches/<name:match_id>/replay", matches.Replay.as_view()),
    path(f"{ONE}/matches/<name:match_id>/result", matches.MatchResult.as_view()),
    path(f"{ONE}/history", results.History.as_view()),
    path(f"{ONE}/records", results.TournamentRecords.as_view()),
    path("series/<name:series_id>", series.OneSeries.as_view()),
    path("series/<name:series_id>/tournaments", series.SeriesTournaments.as_view()),
    path("series/<name:series_id>/standings", series.SeriesStandings.as_view()),
]
