from django.db import migrations

from games.migrations._roles import grant


class Migration(migrations.Migration):
    dependencies = [("games", "0030_staff_work")]

    operations = [
        grant("Moderator", "games.Game", "correct_game"),
        grant("Moderator", "games.Game", "arrange_games"),
        grant("Moderator", "games.Game", "add_accounts"),
        grant("Moderator", "games.Game", "keep_notes"),
        grant("Moderator", "games.ArrangedGame", "view_arrangedgame"),
    ]
