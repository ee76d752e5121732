from django.db import migrations

from games.migrations._roles import grant


class Migration(migrations.Migration):
    dependencies = [("games", "0007_tournaments")]

    operations = [
        grant("Moderator", "games.Tournament", "view_tournament"),
        grant("Moderator", "games.Game", "manage_tournaments"),
    ]
