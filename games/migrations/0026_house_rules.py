from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("games", "0025_tournament_options")]

    operations = [
        migrations.AddField("tournament", "rules", models.JSONField(null=True)),
        migrations.AddField("analysis", "judged", models.JSONField(null=True)),
    ]
