from django.urls import path

from games.clubs.api import clubs, members, results

CLUB = "clubs/<name:club_id>"
MEMBER = f"{CLUB}/members/<name:username>"

urlpatterns = [
    path("clubs", clubs.Clubs.as_view()),
    path("me/clubs", clubs.MyClubs.as_view()),
    path(CLUB, clubs.OneClub.as_view()),
    path(f"{CLUB}/restore", clubs.RestoreClub.as_view()),
    path(f"{CLUB}/code", clubs.ClubCode.as_view()),
    path(f"{CLUB}/join", clubs.JoinClub.as_view()),
    path(f"{CLUB}/leave", clubs.LeaveClub.as_view()),
    path(f"{CLUB}/members", members.Members.as_view()),
    path(f"{CLUB}/members.csv", members.MembersCsv.as_view()),
    path(MEMBER, members.OneMember.as_view()),
    path(f"{MEMBER}/code", members.MemberCode.as_view()),
    path(f"{MEMBER}/restore", members.RestoreMember.as_view()),
    path(f"{MEMBER}/release", members.Release.as_view()),
    path(f"{CLUB}/leaderboard", results.ClubLeaderboard.as_view()),
    path(f"{CLUB}/games", results.ClubGames.as_view()),
]
