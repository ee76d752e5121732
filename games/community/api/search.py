"""Finding players."""

from django.http import HttpResponse
from rest_framework import serializers
from rest_framework.request import Request

from accounts.models import Kind
from accounts.privacy import Viewer
from core.api.callers import Open
from core.api.inputs import Choice, Text
from core.api.paging import PageQuery, page, read_cursor
from core.api.routes import Operation
from core.shapes import PageOf
from games.community import queries
from games.community.api.me import PeopleRoute


class PlayersQuery(PageQuery):
    q = Text(
        required=False,
        allow_blank=True,
        max_length=150,
        help_text="The start of a name, or of a word after its `-` or `_`, in any case.",
    )
    kind = Choice([Kind.HUMAN.value, Kind.BOT.value], grows=True, required=False)
    online = serializers.BooleanField(
        required=False, help_text="Only those who are online, or only the others."
    )
    challengeable = serializers.BooleanField(
        required=False,
        help_text="`true` leaves out the bots that would refuse you, and `false` keeps only those.",
    )


class Players(PeopleRoute):
    @Operation("search_players", Open.TO_ANYONE, {200: PageOf(queries.FoundPlayer)}, query=PlayersQuery)
    def get(self, request: Request) -> HttpResponse:
        """List players, by name.

        Guests, suspended accounts and the managed members of others' clubs are left out. Usernames that
        begin with `q` come first.
        """
        query = self.query
        players = queries.listed_players(query.get("kind"), query.get("online"))
        if "challengeable" in query:
            refusing = queries.would_refuse(self.reader, self.caller.kind if self.caller else Kind.GUEST)
            players = players.filter(~refusing if query["challengeable"] else refusing)
        [after] = read_cursor(query, Text()) or [None]
        typed = query.get("q", "").removeprefix("@")
        found = queries.search(players, Viewer(self.reader), typed, after, query["limit"] + 1)
        return page(
            request,
            query,
            found,
            lambda rows: queries.present_players(rows, self.reader),
            lambda last: [last.name],
        )
