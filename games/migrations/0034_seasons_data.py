from django.db import migrations

from games.migrations._roles import grant

# Counting a player's first change counts every season of theirs from then on.
COUNT_THE_PAST = """
    UPDATE games_ratingchange SET counted = false
    WHERE id IN (SELECT min(id) FROM games_ratingchange GROUP BY account_id)
"""


class Migration(migrations.Migration):
    dependencies = [("games", "0033_seasons")]

    operations = [
        migrations.RunSQL(COUNT_THE_PAST, migrations.RunSQL.noop),
        grant("Moderator", "games.Season", "view_season"),
        grant("Operator", "games.Season", "view_season"),
    ]
