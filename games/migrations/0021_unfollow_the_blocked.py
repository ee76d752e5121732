from django.db import migrations

FOLLOWS_OF_THE_BLOCKED = """
    DELETE FROM accounts_follow follow USING accounts_block block
    WHERE block.account_id = follow.account_id AND block.other_id = follow.other_id
"""


class Migration(migrations.Migration):
    dependencies = [("accounts", "0006_people"), ("games", "0020_any_staff_action")]

    operations = [migrations.RunSQL(FOLLOWS_OF_THE_BLOCKED, migrations.RunSQL.noop)]
