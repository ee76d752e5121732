from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0008_tournament_roles"),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="decline_reason",
            field=models.CharField(max_length=200, null=True),
        ),
        migrations.AddField(
            model_name="ticket",
            name="house",
            field=models.BooleanField(db_default=False, default=False),
        ),
    ]
