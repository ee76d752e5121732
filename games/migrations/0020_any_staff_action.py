from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("games", "0019_tournament_turns")]

    operations = [migrations.AlterField("auditentry", "deed", models.CharField(max_length=16))]
