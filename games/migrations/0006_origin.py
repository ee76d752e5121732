from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("games", "0005_stalls")]

    operations = [
        migrations.AddField(
            model_name="game",
            name="origin",
            field=models.CharField(
                choices=[("table", "Table"), ("queue", "Queue"), ("tournament", "Tournament")],
                db_default="table",
                max_length=16,
            ),
        ),
        # Until now only the queue has made ranked games.
        migrations.RunSQL("UPDATE games_game SET origin = 'queue' WHERE ranked", migrations.RunSQL.noop),
        # It moves to `accounts`, with its table.
        migrations.SeparateDatabaseAndState(state_operations=[migrations.DeleteModel("AccountEvent")]),
    ]
