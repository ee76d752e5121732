"""Django's settings, all read from the environment."""

SECRET_KEY = ""
INSTALLED_APPS = ["config"]
