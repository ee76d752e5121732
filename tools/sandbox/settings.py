"""The service's settings, with the sandbox added. No variable can make a real service load these."""

from config import settings
from config.settings import *  # noqa: F403

INSTALLED_APPS = [*settings.INSTALLED_APPS, "games.sandbox"]
SUBJECTS = [*settings.SUBJECTS, "games.sandbox"]
ROOT_URLCONF = "tools.sandbox.urls"
SPECTACULAR_SETTINGS = settings.SPECTACULAR_SETTINGS | {
    "TAGS": [{"name": "Sandbox"}, *settings.SPECTACULAR_SETTINGS["TAGS"]]  # type: ignore[misc]
}
WHITENOISE_USE_FINDERS = True
