"""Accounts that were deleted earlier lose what a deletion now takes, and house bots are listed."""

from django.db import migrations

FORGET = """
    WITH deleted AS (SELECT id FROM accounts_account WHERE deleted_at IS NOT NULL),
    tickets AS (DELETE FROM games_ticket WHERE account_id IN (TABLE deleted)),
    keys AS (DELETE FROM games_idempotencykey WHERE account_id IN (TABLE deleted)),
    declined AS (
        UPDATE games_game SET decline_reason = NULL
        WHERE invite_id IN (TABLE deleted) AND status = 'aborted' AND decline_reason IS NOT NULL
        RETURNING id, coalesce(seat0_id, seat1_id) AS challenger
    )
    UPDATE games_accountevent SET data = data - 'decline_reason' FROM declined
    WHERE account_id = challenger AND data ->> 'game' = declined.id
"""
LIST_THE_HOUSE = """
    UPDATE games_rating SET listed = true
    WHERE account_id IN (SELECT id FROM accounts_account WHERE house IS NOT NULL AND suspended_at IS NULL)
"""


class Migration(migrations.Migration):
    dependencies = [("games", "0017_outages"), ("accounts", "0010_forget_the_deleted")]

    operations = [migrations.RunSQL([FORGET, LIST_THE_HOUSE], migrations.RunSQL.noop)]
