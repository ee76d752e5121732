from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from games.migrations._roles import grant

SEATS_TO_WEIGH = """
    UPDATE games_seat seat SET rated = true FROM games_ratingchange change, accounts_account account
    WHERE change.game_id = seat.game_id AND change.account_id = seat.account_id AND NOT change.reversal
      AND account.id = seat.account_id AND account.house IS NULL
"""
RATINGS_WITH_EVERY_GAME_ANNULLED = """
    DELETE FROM games_rating rating USING accounts_account account
    WHERE account.id = rating.account_id AND account.house IS NULL AND wins + losses = 0
"""
APPS_OF_THE_SUSPENDED = """
    UPDATE accounts_token token SET paused = true FROM oauth2_provider_application app, accounts_account developer
    WHERE app.id = token.app_id AND developer.id = app.user_id AND developer.suspended_at IS NOT NULL
"""


def make_operator_role(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    apps.get_model("auth.Group").objects.get_or_create(name="Operator")


class Migration(migrations.Migration):
    dependencies = [("accounts", "0007_public_server"), ("games", "0012_public_server")]

    operations = [
        migrations.RunSQL(
            [SEATS_TO_WEIGH, RATINGS_WITH_EVERY_GAME_ANNULLED, APPS_OF_THE_SUSPENDED], migrations.RunSQL.noop
        ),
        grant("Moderator", "games.Game", "manage_accounts"),
        grant("Moderator", "games.Game", "manage_apps"),
        grant("Moderator", "games.FairPlay", "view_fairplay"),
        grant("Moderator", "oauth2_provider.Application", "view_application"),
        grant("Moderator", "accounts.SiteSettings", "view_sitesettings"),
        migrations.RunPython(make_operator_role, migrations.RunPython.noop),
        grant("Operator", "accounts.SiteSettings", "view_sitesettings"),
        grant("Operator", "games.Game", "change_site"),
    ]
