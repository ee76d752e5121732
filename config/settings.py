"""Django's settings, all read from the environment. `manage.py` fills in what `serve` keeps."""

import os

import django_stubs_ext
import environ
from corsheaders.defaults import default_headers
from django.core.exceptions import ImproperlyConfigured

from config.local.folder import data_path

django_stubs_ext.monkeypatch()
env = environ.Env()


def _seconds(name: str, default: float) -> float:
    text = os.environ.get(name) or str(default)
    try:
        if 0 < float(text) <= 24 * 3600:
            return float(text)
    except ValueError:
        pass
    raise ImproperlyConfigured(
        f"{name} must be a number of seconds, above 0 and at most a day, not {text!r}."
    )


def _switch(name: str, default: str) -> bool:
    text = (os.environ.get(name) or default).strip().lower()
    if text not in ("on", "true", "yes", "1", "off", "false", "no", "0"):
        raise ImproperlyConfigured(f"{name} must be on or off, not {text!r}.")
    return text in ("on", "true", "yes", "1")


PLACE_SECONDS = _seconds("SEABATTLE_PLACE_SECONDS", 90)
SHOT_SECONDS = _seconds("SEABATTLE_SHOT_SECONDS", 30)
AWAY_SECONDS = _seconds("SEABATTLE_AWAY_SECONDS", 60)
RATE_LIMITS = _switch("SEABATTLE_RATE_LIMITS", "on")
TRUSTED_PROXIES = [proxy.strip() for proxy in env.list("SEABATTLE_TRUSTED_PROXIES", default=[])]

# The placeholders let commands that need no service run. Django refuses to sign with an empty key.
SECRET_KEY = os.environ.get("SECRET_KEY", "")
REDIS_URL = os.environ.get("REDIS_URL") or "redis://unset.invalid"
DATABASES = {
    "default": env.db_url_config(os.environ.get("DATABASE_URL") or "postgres://unset.invalid/seabattle")
}

# Each thread keeps its connection. A pool backs off after an outage, and Celery closes it for every task.
DATABASES["default"] |= {"ENGINE": "config.postgres", "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
DATABASES["default"]["OPTIONS"] = {
    "connect_timeout": 2,
    "tcp_user_timeout": 10_000,
    "server_side_binding": True,
    "prepare_threshold": 2,
    **DATABASES["default"].get("OPTIONS", {}),
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "config",
    "accounts",
    "games",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "corsheaders",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "corsheaders.middleware.CorsMiddleware",
    # API requests end here: what follows serves pages, and uses cookies.
    "accounts.api.gateway.gateway",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "config.urls"
ALLOWED_HOSTS = [host.strip() for host in env.list("SEABATTLE_HOSTS", default=[])] or ["*"]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
USE_I18N = False
TIME_ZONE = "UTC"

STATIC_URL = "/static/"
STATIC_ROOT = data_path() / "static"
os.environ.setdefault("NUMBA_CACHE_DIR", str(data_path() / "numba"))

AUTH_USER_MODEL = "accounts.Account"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.Argon2PasswordHasher"]
AUTH_PASSWORD_VALIDATORS = [{"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"}]

CORS_URLS_REGEX = r"^/api/"
CORS_ALLOW_ALL_ORIGINS = True
CORS_ALLOW_HEADERS = [*default_headers, "cache-control", "idempotency-key", "last-event-id"]
CORS_EXPOSE_HEADERS = ["Retry-After"]

REST_FRAMEWORK = {"DEFAULT_SCHEMA_CLASS": "accounts.api.schema.RouteSchema", "UNAUTHENTICATED_USER": None}
SPECTACULAR_SETTINGS = {
    "TITLE": "Sea Battle",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SORT_OPERATIONS": False,
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "POSTPROCESSING_HOOKS": ["games.api.schema.complete"],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None, "persistAuthorization": False},
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
