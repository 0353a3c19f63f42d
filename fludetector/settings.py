"""Settings, from the environment. docs/operations.md lists the variables."""

from pathlib import Path

import django_stubs_ext
import environ

from fludetector.home import open_home, secret_key

# Lets annotations such as ModelAdmin[Region] be evaluated.
django_stubs_ext.monkeypatch()

env = environ.Env()

HOME = open_home()
PACKAGE = Path(__file__).resolve().parent
# The wheel carries templates and static files inside the package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

SECRET_KEY = env.str("FLUDETECTOR_SECRET_KEY", default="") or secret_key(HOME)
DEBUG = env.bool("FLUDETECTOR_DEBUG", default=False)
ALLOWED_HOSTS = env.list("FLUDETECTOR_HOSTS", default=["localhost", "127.0.0.1", "[::1]"])

if env.str("DATABASE_URL", default=""):
    DATABASES = {"default": env.db_url("DATABASE_URL")}
else:
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": HOME / "fludetector.sqlite3"}}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["OPTIONS"] = {
        # WAL keeps pages readable during an import. IMMEDIATE makes writers queue instead of failing.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA cache_size=-65536",
        "transaction_mode": "IMMEDIATE",
        "timeout": 120,
    }
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "surveillance",
    # urls.py loads the admin, so that commands start without it and all that it imports.
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "surveillance.views.caching.cache_public_pages",
    "django.middleware.gzip.GZipMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "style-src": ["'self'", "'unsafe-inline'"],  # plotly.js writes its own styles.
        "img-src": ["'self'", "data:"],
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
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "surveillance.views.context.site",
            ]
        },
    }
]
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

DELPHI_URL = env.str("FLUDETECTOR_DELPHI_URL", default="https://delphi.cmu.edu/epidata/v5/")
DELPHI_TOKEN = env.str("DELPHI_TOKEN", default="")
ERVISS_URL = env.str(
    "FLUDETECTOR_ERVISS_URL",
    default="https://raw.githubusercontent.com/EU-ECDC/Respiratory_viruses_weekly_data/main/data/ILIARIRates.csv",
)

WIKIMEDIA_URL = env.str(
    "FLUDETECTOR_WIKIMEDIA_URL", default="https://wikimedia.org/api/rest_v1/metrics/pageviews/"
)
JETSTREAM_URL = env.str(
    "FLUDETECTOR_JETSTREAM_URL",
    default="wss://jetstream.us-east.bsky.network/xrpc/network.bsky.jetstream.subscribeEvents",
)
X_URL = env.str("FLUDETECTOR_X_URL", default="https://api.x.com/2/")
X_TOKEN = env.str("X_BEARER_TOKEN", default="")
X_VOCABULARY = env.str("FLUDETECTOR_X_VOCABULARY", default="tweet")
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

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"stderr": {"class": "logging.StreamHandler"}},
    # With DEBUG off, Django would otherwise only e-mail its errors.
    "loggers": {"django": {"handlers": ["stderr"], "level": "ERROR"}},
}
