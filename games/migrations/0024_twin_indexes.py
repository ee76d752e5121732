from django.db import migrations

# Django gives each text key a second index, for LIKE. These keys are collated "C", so their first serves.
DROP_THE_TWINS = "DROP INDEX IF EXISTS games_game_id_73b74cb1_like, games_packedlog_game_id_3ecf59f9_like"


class Migration(migrations.Migration):
    dependencies = [("games", "0023_plain_names")]

    operations = [migrations.RunSQL(DROP_THE_TWINS, migrations.RunSQL.noop)]
