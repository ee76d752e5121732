"""An example of each operation, for the schema."""

from accounts.models import Account, Club, Membership
from accounts.privacy import Viewer
from core.api.examples import ANNE, NOW, Example, page
from games.clubs import presenters
from games.clubs.actions.members import Card
from games.clubs.queries import Score
from games.play.presenters import game_summary
from games.play.sample_game import loaded, sample


def examples() -> dict[str, Example]:
    row = Club(id="Zt6bR1mWq8Ks", name="Class 4b", code="K7PQ2MXW9HRT4C", created_at=NOW)
    club = presenters.present_club(
        row, role=presenters.LEADER, leaders=[ANNE.username], members=2, needs_code=True, with_code=True
    )
    zoe, score = Account(username="brave-otter-482130", display_name="Zoë", managed_by=row), Score(5, 3)
    member = presenters.present_member(
        Membership(club=row, account=zoe, created_at=NOW), score, NOW, released=False
    )
    card = presenters.present_card(Card(zoe, "7KQM-X4TB-9WHE"))
    return {
        "create_club": Example({"name": row.name}, {**club, "members": 1}),
        "list_clubs": Example(reply=page({**club, "visibility": "public"})),
        "list_my_clubs": Example(reply=page(club)),
        "update_club": Example({"description": "Tuesdays"}, {**club, "description": "Tuesdays"}),
        "join_club": Example({"code": row.code}, {**club, "role": presenters.MEMBER, "code": None}),
        **dict.fromkeys(["get_club", "restore_club", "replace_club_code"], Example(reply=club)),
        **dict.fromkeys(["close_club", "leave_club", "remove_member"], Example()),
        "add_members": Example({"names": [card["name"]]}, {"members": [card]}),
        "list_members": Example(reply=page(member)),
        "export_members": Example(reply=presenters.members_as_csv([member])),
        "update_member": Example({"name": member["name"]}, member),
        **dict.fromkeys(["restore_member", "cancel_release"], Example(reply=member)),
        "release_member": Example(reply={**member, "released": True}),
        "replace_sign_in_code": Example(reply=card),
        "get_club_leaderboard": Example(reply=page(presenters.present_standing(zoe, 1, score))),
        "list_club_games": Example(reply=page(game_summary(loaded(sample().fired), Viewer(ANNE.id)))),
    }
