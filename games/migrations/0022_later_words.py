from django.db import migrations

# For `games.community.queries.search`, whose expression must stay the same as this.
LATER_WORDS = """
    CREATE INDEX account_by_later_words ON accounts_account USING gin (
        array_to_tsvector(array_remove((string_to_array(translate(lower(username COLLATE "C"), '_', '-'), '-'))[2:], ''))
    ) WITH (fastupdate = off)
"""


class Migration(migrations.Migration):
    dependencies = [("games", "0021_unfollow_the_blocked")]

    operations = [migrations.RunSQL(LATER_WORDS, "DROP INDEX account_by_later_words")]
