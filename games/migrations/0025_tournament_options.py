from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("games", "0024_twin_indexes")]

    operations = [
        migrations.AddField("tournament", "options", models.JSONField(default=dict), preserve_default=False),
        migrations.RunSQL(
            """
            SET CONSTRAINTS ALL IMMEDIATE;
            UPDATE games_tournament
            SET options = jsonb_build_object('after_hit', after_hit, 'timer', timer, 'first_shot', first_shot)
            """
        ),
        migrations.RemoveField("tournament", "after_hit"),
        migrations.RemoveField("tournament", "timer"),
        migrations.RemoveField("tournament", "first_shot"),
    ]
