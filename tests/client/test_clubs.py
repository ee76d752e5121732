"""A class, scripted with the Python client."""

import sys

import pytest
from seabattle_client import errors

from tests.client.examples import BUILDING, examples, shell
from tests.support.clubs import signed_in
from tests.support.service import clean_environment


def test_a_class_from_its_list_to_next_year(web, connect):
    teacher, helper = connect(web.api.account("teacher")), connect(web.api.account("helper"))
    club = teacher.create_club("4b")
    zoe, li = teacher.add_members(club.id, ["Zoë", "Li"])
    assert zoe.sign_in_code not in repr(zoe)
    pupil = connect()
    assert (pupil.sign_in_with_card(zoe.sign_in_code).name, pupil.me().managed_by) == ("Zoë", club.id)
    with pytest.raises(errors.ClubCodeRequired):
        helper.join_club(club.id)
    helper.join_club(club.id, teacher.replace_club_code(club.id).code)
    helper.leave(helper.join(pupil.create_game(invite="helper").id).id)
    assert [player.name for player in next(teacher.club_games(club.id)).players] == ["Zoë", None]
    assert [(row.name, row.wins) for row in teacher.club_leaderboard(club.id)][:2] == [("Zoë", 1), (None, 0)]
    assert teacher.members_csv(club.id).startswith("name,")

    teacher.remove_member(club.id, li.username)
    assert [member.name for member in teacher.members(club.id, removed=True)] == ["Li"]
    assert teacher.restore_member(club.id, li.username).undo_until is None
    next_year = teacher.create_club("5b")
    assert teacher.update_member(club.id, zoe.username, club=next_year.id).wins == 1
    teacher.close_club(club.id)
    assert [[each.name for each in teacher.my_clubs(closed=closed)] for closed in (False, True)] == [
        ["5b"],
        ["4b"],
    ]


def test_the_manuals_script_makes_a_class_and_enters_it(web, tmp_path):
    [script] = [
        each
        for each in examples(BUILDING.parent / "organising/teach-a-class.md")
        if each.language == "python"
    ]
    (tmp_path / "teach.py").write_text(script.at(web.url))
    environment = clean_environment() | {"TOKEN": web.api.account().token}
    *cards, entered = shell(f"{sys.executable} teach.py", tmp_path, environment).splitlines()
    assert entered == str(["Zoë Muster", "José Ejemplo", "Li Na"])
    assert signed_in(web.api.http, cards[0].split()[-1]).account["name"] == "Zoë Muster"
