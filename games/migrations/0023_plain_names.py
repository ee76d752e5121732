from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("games", "0022_later_words")]

    operations = [
        migrations.RenameField("game", "forgiven_at", "compensated_until"),
        migrations.RenameField("heartbeat", "forgiven_for", "compensated_outage_at"),
        migrations.AlterModelTable("eviction", "games_eviction"),
        migrations.RenameModel("Eviction", "AccountToClose"),
    ]
