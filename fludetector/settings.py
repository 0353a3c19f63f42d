"""Settings, from the environment. docs/operations.md lists the variables."""

from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
import environ

from fludetector.home import open_home, secret_key
from fludetector.logs import TO_STANDARD_ERROR

# Lets annotations such as ModelAdmin[Region] be evaluated.
django_stubs_ext.monkeypatch()

env = environ.Env()

HOME = open_home()
PACKAGE = Path(__file__).resolve().parent
# The wheel carries templates and static files inside the package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

SECRET_KEY = env.str("FLUDETECTOR_SECRET_KEY", default="") or secret_key(HOME)
DEBUG = env.bool("FLUDETECTOR_DEBUG", default=False)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("FLUDETECTOR_HOSTS", default=[])]
SITE_URL = env.str("FLUDETECTOR_URL", default="").rstrip("/")
if SITE_URL:
    if not SITE_URL.startswith(("https://", "http://")):
        raise SystemExit("FLUDETECTOR_URL must be like https://flu.example.org")
    ALLOWED_HOSTS.append(urlsplit(SITE_URL).hostname)
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
# Behind a proxy that ends TLS, and that sets X-Forwarded-Proto and X-Forwarded-For.
BEHIND_HTTPS = SITE_URL.startswith("https://")
if BEHIND_HTTPS:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^(healthz|metrics)$"]
    SECURE_HSTS_SECONDS = 365 * 86_400
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

if env.str("DATABASE_URL", default=""):
    DATABASES = {"default": env.db_url("DATABASE_URL")}
else:
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": HOME / "fludetector.sqlite3"}}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["OPTIONS"] = {
        # WAL keeps pages readable during an import. IMMEDIATE makes writers queue instead of failing.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA cache_size=-32768",
        "transaction_mode": "IMMEDIATE",
        "timeout": 120,
    }
else:
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "surveillance",
    # urls.py loads the admin, so that commands start without it and all that it imports.
    "fludetector.apps.DeskConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
]
MIDDLEWARE = [
    "fludetector.guards.answer_probes_by_any_name",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "surveillance.views.caching.PublicPageCache",
    "django.middleware.gzip.GZipMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "fludetector.guards.limit_request_size",
    "axes.middleware.AxesMiddleware",
]
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "style-src": ["'self'", "'unsafe-inline'"],  # plotly.js writes its own styles.
        "img-src": ["'self'", "data:", "blob:"],
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}
# A change of data ends a page's stay in the cache at once. This is for the change of date.
PAGE_CACHE_SECONDS = 300
ROOT_URLCONF = "fludetector.urls"
WSGI_APPLICATION = "fludetector.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "OPTIONS": {
            "loaders": [
                (
                    "django.template.loaders.cached.Loader",
                    [
                        "fludetector.templating.UnwrappingLoader",
                        "django.template.loaders.app_directories.Loader",
                    ],
                )
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "surveillance.views.context.site",
            ],
        },
    }
]
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
# By address and not by name, so that a stranger cannot lock an analyst out.
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=10)
AXES_CLIENT_IP_CALLABLE = "fludetector.guards.client_address"
AXES_LOCKOUT_TEMPLATE = "429.html"
AXES_DISABLE_ACCESS_LOG = True
AXES_VERBOSE = False
AXES_ENABLE_ADMIN = False
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True  # No collectstatic step.

LANGUAGE_CODE = "en-gb"
TIME_ZONE = env.str("FLUDETECTOR_TIME_ZONE", default="UTC")
USE_TZ = True


def base_url(variable: str, default: str) -> str:
    """An address to which paths are added, with or without its last slash."""
    return str(env.str(variable, default=default)).rstrip("/") + "/"


DELPHI_URL = base_url("FLUDETECTOR_DELPHI_URL", default="https://delphi.cmu.edu/epidata/v5/")
DELPHI_TOKEN = env.str("DELPHI_TOKEN", default="")
UKHSA_URL = base_url("FLUDETECTOR_UKHSA_URL", default="https://api.ukhsa-dashboard.data.gov.uk/")
ERVISS_URL = env.str(
    "FLUDETECTOR_ERVISS_URL",
    default="https://raw.githubusercontent.com/EU-ECDC/Respiratory_viruses_weekly_data/main/data/ILIARIRates.csv",
)

WIKIMEDIA_URL = base_url(
    "FLUDETECTOR_WIKIMEDIA_URL", default="https://wikimedia.org/api/rest_v1/metrics/pageviews/"
)
WIKIPEDIA_URL = env.str("FLUDETECTOR_WIKIPEDIA_URL", default="https://{language}.wikipedia.org/w/api.php")
JETSTREAM_URL = env.str(
    "FLUDETECTOR_JETSTREAM_URL",
    default="wss://jetstream.us-east.bsky.network/xrpc/network.bsky.jetstream.subscribeEvents",
)
X_URL = base_url("FLUDETECTOR_X_URL", default="https://api.x.com/2/")

X_TOKEN = env.str("X_BEARER_TOKEN", default="")
X_VOCABULARY = env.str("FLUDETECTOR_X_VOCABULARY", default="tweet")
LOW_DISK_BYTES = env.int("FLUDETECTOR_LOW_DISK_MB", default=1024) * 1024**2
# How soon the work of a process that has died is taken up again.
LEASE_SECONDS = env.int("FLUDETECTOR_LEASE_SECONDS", default=60)
FETCH_CRON = env.str("FLUDETECTOR_FETCH_CRON", default="30 1 * * *")
REFRESH_CRON = env.str("FLUDETECTOR_REFRESH_CRON", default="30 2 * * *")
CELERY_BROKER_URL = env.str("CELERY_BROKER_URL", default="") or f"sqla+sqlite:///{HOME / 'broker.sqlite3'}"
CELERY_BEAT_SCHEDULE_FILENAME = str(HOME / "beat-schedule")
CELERY_TIMEZONE = TIME_ZONE
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_QUEUES = {"celery": {}, "bulk": {"exchange": "bulk", "routing_key": "bulk"}}
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True

CELERY_BROKER_CONNECTION_MAX_RETRIES = None  # A worker outwaits any outage.
CELERY_BEAT_CRON_STARTING_DEADLINE = 60  # `tend` makes up for a missed night, and in the right order.
CELERY_BEAT_SYNC_EVERY = 1  # So the age of its file shows whether beat is alive.
CELERY_WORKER_MAX_MEMORY_PER_CHILD = 1024**2  # In KiB.
if CELERY_BROKER_URL.startswith("redis"):
    # A request that queues a job must not hang on a broker that is down.
    CELERY_BROKER_TRANSPORT_OPTIONS = {"max_retries": 1, "interval_start": 0, "socket_connect_timeout": 2}

SENDS_MAIL = bool(env.str("EMAIL_URL", default=""))
if SENDS_MAIL:
    vars().update(env.email_url("EMAIL_URL"))
EMAIL_TIMEOUT = 30
DEFAULT_FROM_EMAIL = (
    env.str("FLUDETECTOR_MAIL_FROM", default="")
    or f"flu-detector@{urlsplit(SITE_URL).hostname or 'localhost'}"
)

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    **TO_STANDARD_ERROR,
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "axes": {"level": "ERROR"},  # It logs the names that were tried, which are sometimes passwords.
        "surveillance": {"level": "INFO"},
    },
}
