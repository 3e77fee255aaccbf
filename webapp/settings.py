"""Django's settings. Whatever differs between installations comes from the environment."""

import os
from importlib.resources import files
from pathlib import Path

import environ
from django.core.exceptions import ImproperlyConfigured
from django.utils.functional import lazy

from webapp.home import secret_key

env = environ.Env()
WEBAPP = Path(__file__).parent


def whole_number(name: str, default: int, least: int = 1) -> int:
    text = env.str(name, "") or str(default)
    if not text.isdecimal() or int(text) < least:
        raise ImproperlyConfigured(f"{name} must be a whole number, {least} or more.")
    return int(text)


FLOWJURY_HOME = Path(env.str("FLOWJURY_HOME", "") or "~/.flowjury").expanduser().resolve()
FLOWJURY_LIMITS = dict(item.partition("=")[::2] for item in env.list("FLOWJURY_LIMITS", default=[]))

USABLE_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
FLOWJURY_CORES = whole_number("FLOWJURY_CORES", USABLE_CORES)
FLOWJURY_RUNS_AT_ONCE = whole_number("FLOWJURY_RUNS_AT_ONCE", max(1, FLOWJURY_CORES // 4))
FLOWJURY_LEASE_SECONDS = whole_number("FLOWJURY_LEASE_SECONDS", 30, least=3)
FLOWJURY_MAX_ATTEMPTS = whole_number("FLOWJURY_MAX_ATTEMPTS", 3)
# By name, so that an import does not wait for the libraries of training to load.
JOB_HANDLERS = {
    "import": "workers.imports.import_dataset",
    "run": "workers.runs.execute_run",
    "external": "workers.external.judge_upload",
    "scoring": "workers.scorings.execute_scoring",
    "explanation": "workers.explanations.execute_explanation",
}

DEBUG = False
# Lazy, so that the commands that need no server leave nothing on disk.
SECRET_KEY = env.str("FLOWJURY_SECRET_KEY", "") or lazy(secret_key, str)(FLOWJURY_HOME)
ALLOWED_HOSTS = env.list("FLOWJURY_HOSTS", default=["127.0.0.1", "localhost"])
CSRF_TRUSTED_ORIGINS = [f"https://{host}" for host in env.list("FLOWJURY_HOSTS", default=[])]

INSTALLED_APPS = [
    "workers",
    "webapp.accounts",
    "webapp.jobs",
    "webapp.datasets",
    "webapp.experiments",
    "webapp.reports",
    "webapp.team",
    "webapp.scorings",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_filters",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "webapp.accounts.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]

ROOT_URLCONF = "webapp.urls"
WSGI_APPLICATION = "webapp.wsgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [WEBAPP / "templates"],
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

SQLITE = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": FLOWJURY_HOME / "flowjury.sqlite3",
    # Several processes write: each takes the lock as its transaction opens, and waits for it.
    "OPTIONS": {"init_command": "PRAGMA journal_mode=WAL", "transaction_mode": "IMMEDIATE", "timeout": 30},
}
DATABASES = {"default": env.db("DATABASE_URL") if env.str("DATABASE_URL", "") else SQLITE}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
REDIS_URL = env.str("REDIS_URL", "")

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "accounts:sign_in"
LOGIN_REDIRECT_URL = "/"
# Browsers share cookies between ports, so Django's own names would clash with other local sites.
SESSION_COOKIE_NAME = "flowjury_session"
CSRF_COOKIE_NAME = "flowjury_csrf"

TIME_ZONE = env.str("FLOWJURY_TIME_ZONE", "UTC")
USE_I18N = False

STATIC_URL = "/static/"
STATICFILES_DIRS = [WEBAPP / "static", ("plotly", str(files("plotly") / "package_data"))]
STORAGES = {"staticfiles": {"BACKEND": "webapp.static_files.FingerprintedStorage"}}
WHITENOISE_USE_FINDERS = True
WHITENOISE_IMMUTABLE_FILE_TEST = "."

# Only the API takes files, with a handler of its own. Elsewhere they never reach the disk.
FILE_UPLOAD_HANDLERS: list[str] = []
DATA_UPLOAD_MAX_NUMBER_FILES = 1000
# The roles and experiment forms have a field for each column and each class.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "webapp.accounts.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["webapp.api.parsing.StorableJSONParser"],
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_PAGINATION_CLASS": "webapp.api.pagination.Pagination",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "webapp.api.errors.handle_exception",
    # A refusal may quote half of a surrogate pair, which JSON can escape and UTF-8 cannot encode.
    "UNICODE_JSON": False,
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}

SPECTACULAR_SETTINGS = {
    "TITLE": "Flowjury API",
    "DESCRIPTION": "Upload flows, queue detectors and fetch their comparison.",
    "VERSION": "1",
    "ENUM_NAME_OVERRIDES": {
        "DatasetState": "webapp.datasets.models.State",
        "JobState": "webapp.jobs.models.State",
    },
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAuthenticated"],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(message)s", "datefmt": "%Y-%m-%d %H:%M:%S"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"level": "ERROR"},
        "detectors": {"level": "INFO"},
        "workers": {"level": "INFO"},
    },
}
