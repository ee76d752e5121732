from django.db import migrations


class Migration(migrations.Migration):
    """Fair play's figures say which board they are for. Every game so far was on 10 by 10."""

    dependencies = [("games", "0023_plain_names")]

    operations = [
        migrations.RunSQL(
            """UPDATE games_seat SET figures = figures || '{"board": [10, 10]}' WHERE figures <> '{}'""",
            migrations.RunSQL.noop,
        )
    ]
