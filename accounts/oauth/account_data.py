from oauth2_provider.models import Application

from accounts.data_parts import Part, each_row
from accounts.models import Account
from accounts.oauth.api import app_info

DOWNLOAD: dict[str, Part] = {
    "app": each_row(lambda account: Application.objects.filter(user=account), app_info)
}


def erase(account: Account) -> None:
    Application.objects.filter(user=account).delete()
