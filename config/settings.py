"""Django's settings, all read from the environment. `manage.py` fills in what `serve` keeps."""

import os
from importlib.metadata import version
from ipaddress import ip_network
from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
from corsheaders.defaults import default_headers
from django.http.request import split_domain_port
from environ import Env

from config import environment as env
from config.data_folder import data_path

django_stubs_ext.monkeypatch()

VERSION = version("seabattle")

PLACE_SECONDS = env.seconds("SEABATTLE_PLACE_SECONDS", 90)
SHOT_SECONDS = env.seconds("SEABATTLE_SHOT_SECONDS", 30)
AWAY_SECONDS = env.seconds("SEABATTLE_AWAY_SECONDS", 60)
DAY_SECONDS = env.seconds("SEABATTLE_DAY_SECONDS", 24 * 3600)
RATE_LIMITS = env.switch("SEABATTLE_RATE_LIMITS", "on")
HOUSE_BOTS = env.switch("SEABATTLE_HOUSE_BOTS", "on")
ONE_CORE = env.switch("SEABATTLE_ONE_CORE", "on")
METRICS_TOKEN = env.text("SEABATTLE_METRICS_TOKEN")
WEBHOOK_NETWORKS = env.networks("SEABATTLE_WEBHOOK_NETWORKS")

# Links in mail never come from a request's Host header, which anyone can write.
SITE_URL = env.site_url("SEABATTLE_URL")
MAIL = bool(env.text("EMAIL_URL"))
vars().update(env.mail_server(data_path() / "mail"))
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = env.text(
    "EMAIL_FROM", f"Sea Battle <noreply@{urlsplit(SITE_URL).hostname or 'localhost'}>"
)

# An https address marks a public server, behind a proxy. Its defaults are the strict ones.
_PUBLIC = SITE_URL.startswith("https:")
_THIS_MACHINE = [ip_network("127.0.0.1"), ip_network("::1")]
TRUSTED_PROXIES = env.networks("SEABATTLE_TRUSTED_PROXIES") or (_THIS_MACHINE if _PUBLIC else [])
_OWN_HOSTS = [split_domain_port(urlsplit(SITE_URL).netloc)[0], "localhost", "127.0.0.1", "[::1]"]
ALLOWED_HOSTS = env.words("SEABATTLE_HOSTS") or (_OWN_HOSTS if _PUBLIC else ["*"])
HTTPS = env.switch("SEABATTLE_HTTPS", "on" if _PUBLIC else "off")
STAFF_SECOND_FACTOR = env.switch("SEABATTLE_STAFF_SECOND_FACTOR", "on" if HTTPS else "off")
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = HTTPS
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if HTTPS else 0
# Whether HSTS binds subdomains, or is preloaded, is for the domain's owner to say at the proxy.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
# Native apps need plain HTTP redirects. Registration allows them to loopback addresses alone.
SILENCED_SYSTEM_CHECKS += ["oauth2_provider.W008"]

# The placeholders let commands that need no service run. Django refuses to sign with an empty key.
SECRET_KEY = env.text("SECRET_KEY")
REDIS_URL = env.redis_url()
DATABASES = {
    "default": Env.db_url_config(env.text("DATABASE_URL", "postgres:////DATABASE_URL-is-not-set/none"))
}

# Each thread keeps its connection. A pool backs off after an outage, and Celery closes it for every task.
DATABASES["default"] |= {"ENGINE": "config.postgres", "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
# Behind PgBouncer a cursor would be looked for on another connection than the one that holds it.
DATABASES["default"]["DISABLE_SERVER_SIDE_CURSORS"] = True
DATABASES["default"]["OPTIONS"] = {
    "connect_timeout": 2,
    "server_side_binding": True,
    "prepare_threshold": 2,
    **DATABASES["default"].get("OPTIONS", {}),
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "config",
    "tools",
    "accounts",
    "games",
    "manual",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "corsheaders",
    "django_otp",
    "django_otp.plugins.otp_static",
    "django_otp.plugins.otp_totp",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "oauth2_provider",
]
# `core.subjects` gathers what each declares. Routes are tried in this order, so play comes first.
SUBJECTS = [
    "games.play",
    "games.lobby",
    "games.matchmaking",
    "games.ratings",
    "games.players",
    "games.records",
    "games.skill",
    "games.tournaments",
    "games.community",
    "games.clubs",
    "games.staff",
    "accounts",
    "accounts.mail",
    "accounts.oauth",
    "accounts.webhooks",
]
MIDDLEWARE = [
    "config.observe.observe",
    "corsheaders.middleware.CorsMiddleware",
    # API requests end here: what follows serves pages, and uses cookies.
    "core.api.gateway.gateway",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "accounts.repeated_forms.answer_alike",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_otp.middleware.OTPMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "accounts.middleware.ProblemPages",
]
CSRF_FAILURE_VIEW = "accounts.stale_forms.refused"
ROOT_URLCONF = "config.urls"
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
# The JavaScript client. In the wheel it is among the static files of `games` instead.
CLIENT_JS = Path(__file__).parents[1] / "client-js" / "src"
STATICFILES_DIRS = [("client", CLIENT_JS)] if CLIENT_JS.is_dir() else []
# To `text/javascript` WhiteNoise adds a charset in quotes, which Deno refuses. A module is UTF-8 anyway.
WHITENOISE_MIMETYPES = {".js": "application/javascript"}
os.environ.setdefault("NUMBA_CACHE_DIR", str(data_path() / "numba"))

AUTH_USER_MODEL = "accounts.Account"
AUTHENTICATION_BACKENDS = ["accounts.passwords.PasswordBackend"]
PASSWORD_HASHERS = ["accounts.hashers.Argon2"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword", "UserAttributeSimilarity")
]

OTP_TOTP_ISSUER = "Sea Battle"
LOGIN_URL = "oauth2_provider:sign-in"
OAUTH2_PROVIDER_APPLICATION_MODEL = "oauth2_provider.Application"
OAUTH2_PROVIDER = {
    "OAUTH2_SERVER_CLASS": "accounts.oauth.validator.Server",
    "OAUTH2_VALIDATOR_CLASS": "accounts.oauth.validator.Validator",
    "SCOPES": {
        "read": "See your games, hidden ships included, your clubmates, and whom you follow, block or report",
        "play": "See your games and play as you, ranked games included, and follow, block or report for you",
    },
    "DEFAULT_SCOPES": ["read"],
    "ACCESS_TOKEN_EXPIRE_SECONDS": 365 * 24 * 3600,
    "ALLOW_LOCALHOST_LOOPBACK": True,
    "OAUTH2_RESPONSE_TYPES_SUPPORTED": ["code"],
    "OAUTH2_GRANT_TYPES_SUPPORTED": ["authorization_code", "urn:ietf:params:oauth:grant-type:device_code"],
    "OAUTH2_TOKEN_ENDPOINT_AUTH_METHODS_SUPPORTED": ["none"],
    **{
        f"COMPLIANT_BCP_RFC9700_{rule}": True
        for rule in (
            "ACCESS_TOKEN_TRANSPORT",
            "AUTHZ_RESPONSE_ISS",
            "IMPLICIT_GRANT",
            "PASSWORD_GRANT",
            "PKCE_METHOD",
            "PKCE_REQUIRED",
            "REDIRECT_URI_MATCHING",
            "TOKEN_STORAGE",
        )
    },
    "REFRESH_TOKEN_REUSE_PROTECTION": True,
}

CORS_URLS_REGEX = r"^/(api/|oauth/(token|revoke|device-authorization)|\.well-known/)"
CORS_ALLOW_ALL_ORIGINS = True
CORS_ALLOW_HEADERS = [*default_headers, "cache-control", "idempotency-key", "last-event-id", "prefer"]
CORS_EXPOSE_HEADERS = ["Retry-After", "X-Request-ID", "Preference-Applied"]

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["accounts.authentication.BearerAuthentication"],
    "DEFAULT_SCHEMA_CLASS": "core.api.schema.RouteSchema",
    "UNAUTHENTICATED_USER": None,
}
_TAGS = (
    "Service",
    "Accounts",
    "Tables",
    "Play",
    "Events",
    "Ranked play",
    "Tournaments",
    "People",
    "Clubs",
    "Records",
    "Webhooks",
    "Mail",
    "OAuth apps",
)
SPECTACULAR_SETTINGS = {
    "TITLE": "Sea Battle",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SORT_OPERATIONS": False,
    "TAGS": [{"name": name} for name in _TAGS],
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "PREPROCESSING_HOOKS": ["games.api.schema.players_routes"],
    "POSTPROCESSING_HOOKS": ["games.api.schema.complete"],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None, "persistAuthorization": False},
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "config.logs.JsonFormatter"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "seabattle.requests": {"level": "INFO" if env.switch("SEABATTLE_LOG_REQUESTS", "on") else "WARNING"},
    },
}
