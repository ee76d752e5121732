from django.db import migrations

from games.migrations._roles import grant

# For `games.community.queries.search`, whose expression must stay the same as this.
LATER_WORDS = """
    CREATE INDEX account_by_later_words ON accounts_account USING gin (
        array_to_tsvector(array_remove((string_to_array(translate(lower(username COLLATE "C"), '_', '-'), '-'))[2:], ''))
    ) WITH (fastupdate = off)
"""
DROP = "DROP INDEX account_by_later_words"


class Migration(migrations.Migration):
    dependencies = [("accounts", "0011_clubs"), ("games", "0026_house_rules")]

    operations = [
        migrations.RunSQL([DROP, LATER_WORDS + "WHERE managed_by_id IS NULL"], [DROP, LATER_WORDS]),
        grant("Moderator", "accounts.Club", "view_club"),
        grant("Moderator", "accounts.Club", "manage_clubs"),
    ]
