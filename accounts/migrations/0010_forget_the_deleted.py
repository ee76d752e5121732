"""Accounts that were deleted earlier lose what a deletion now takes."""

from typing import Any

from django.db import migrations
from django.db.models import F

from accounts.models import sealed
from core.ids import new_id


def forget(apps: Any, schema_editor: Any) -> None:
    account, former, retired, site, event, mail = (
        apps.get_model("accounts", name)
        for name in ("Account", "FormerName", "RetiredName", "SiteSettings", "AccountEvent", "Mail")
    )
    mail.objects.filter(sent_to__isnull=False).update(sent_at=F("created_at"))
    deleted = account.objects.filter(deleted_at__isnull=False)
    named, former_names = deleted.filter(name_hash__isnull=False), former.objects.filter(account__in=deleted)
    hashes = {*named.values_list("name_hash", flat=True), *former_names.values_list("name_hash", flat=True)}
    if hashes:
        salt = new_id()
        site.objects.update_or_create({"name_salt": salt}, id=1)
        seals = sorted(sealed(each, salt) for each in hashes)
        retired.objects.bulk_create([retired(seal=seal) for seal in seals], batch_size=1000)
        mail.objects.bulk_create([mail(purpose="erase", account=each) for each in named], batch_size=1000)
    former_names.delete()
    event.objects.filter(account__in=deleted).delete()
    for link in (account.groups.through, account.user_permissions.through):
        link.objects.filter(account__in=deleted).delete()
    deleted.update(name_hash=None, last_login=None)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0009_names_alerts_and_turns")]

    operations = [migrations.RunPython(forget, migrations.RunPython.noop)]
