"""Settings, all from the environment. docs/settings.md lists the variables."""

import re
from ipaddress import ip_network
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
import environ
from django.core.exceptions import ImproperlyConfigured

from shop.project.secret import stored_secret

django_stubs_ext.monkeypatch()
env = environ.Env()

BASE_DIR = Path(__file__).resolve().parents[2]
IS_CHECKOUT = (BASE_DIR / "manage.py").exists()
FILES_DIR = BASE_DIR if IS_CHECKOUT else BASE_DIR / "candor_files"  # see package-dir in pyproject.toml
DATA_DIR = Path(env.str("DATA_DIR", "data")).resolve()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)

DEBUG = env.bool("DEBUG", False)
SECRET_KEY = env.str("SECRET_KEY", "") or stored_secret(DATA_DIR / "secret_key")
HOST = env.str("HOST", "127.0.0.1")
PORT = env.int("PORT", 8000)
PUBLIC_URL = env.str("PUBLIC_URL", "").rstrip("/")
if PUBLIC_URL and not re.fullmatch(r"https?://[^/?#@\s]+", PUBLIC_URL):
    raise ImproperlyConfigured(f"PUBLIC_URL must look like https://shop.example.com, with no path. It is {PUBLIC_URL}")
SITE_URL = PUBLIC_URL or f"http://127.0.0.1:{PORT}"
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", urlsplit(SITE_URL).hostname]

SHOP_NAME = env.str("SHOP_NAME", "Candor")
CURRENCY = env.str("CURRENCY", "USD")
REVIEWS_FROM_NON_BUYERS = env.bool("REVIEWS_FROM_NON_BUYERS", False)
IDENTIFIER_DAYS = env.int("IDENTIFIER_DAYS", 180)  # how long a review keeps its network, device and address hashes
BANK_DETAILS = env.str("BANK_DETAILS", "", multiline=True)
STRIPE_SECRET_KEY = env.str("STRIPE_SECRET_KEY", "")
STRIPE_WEBHOOK_SECRET = env.str("STRIPE_WEBHOOK_SECRET", "")
PRICES_INCLUDE_TAX = env.bool("PRICES_INCLUDE_TAX", False)
# A phrase and no public address, so that neither a stray "true" nor a copied demo setting gives goods away.
TEST_PAYMENTS = env.str("CANDOR_DEMO", "") == "no-money-changes-hands" and not PUBLIC_URL

INSTALLED_APPS = [
    "shop",
    "shop.operations",
    "reviews",
    "fraud",
    "transfer",
    "api",
    "allauth",
    "allauth.account",
    "django_countries",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "whitenoise.runserver_nostatic",
    "shop.project.apps.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.sitemaps",
    "django.contrib.staticfiles",
    "django.forms",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "shop.operations.middleware.RateLimitMiddleware",
]
ROOT_URLCONF = "shop.project.urls"
WSGI_APPLICATION = "shop.project.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [FILES_DIR / "templates"],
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
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
TIME_ZONE = env.str("TIME_ZONE", "UTC")
USE_I18N = False

# Security

try:
    TRUSTED_PROXIES = [ip_network(proxy.strip(), strict=False) for proxy in env.list("TRUSTED_PROXIES", default=[])]
except ValueError as error:
    raise ImproperlyConfigured(f"TRUSTED_PROXIES takes addresses or networks, with commas between: {error}") from None
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
if PUBLIC_URL.startswith("https://"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    SECURE_REDIRECT_EXEMPT = [r"^health/$"]
    # Believed from anyone: a client that lies about its own scheme exposes only itself.
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_HSTS_SECONDS = env.int("HSTS_SECONDS", 30 * 86_400)
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", *env.list("MEDIA_ORIGINS", default=[])],
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "frame-ancestors": ["'none'"],
        # Browsers apply this to the redirect that follows a form too.
        "form-action": ["'self'", "https://checkout.stripe.com"],
    }
}

# Storage

DATABASES = {"default": env.db_url("DATABASE_URL", f"sqlite:///{DATA_DIR / 'candor.sqlite3'}")}
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # Immediate transactions queue for the write lock; deferred ones fail with "database is locked".
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL",
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
FIXTURE_DIRS = [FILES_DIR / "fixtures"]

STATIC_URL = "/static/"
STATICFILES_DIRS = [FILES_DIR / "static"]
# `serve` collects them, compressed and under names that can be cached for ever. Anything else needs no such step.
STATIC_ROOT = env.str("CANDOR_STATIC_ROOT", "") or None
WHITENOISE_USE_FINDERS = not STATIC_ROOT
MEDIA_URL = "/media/"
MEDIA_ROOT = DATA_DIR / "media"
STORAGES = {
    "default": {
        "BACKEND": env.str("MEDIA_STORAGE", "django.core.files.storage.FileSystemStorage"),
        "OPTIONS": env.json("MEDIA_STORAGE_OPTIONS", {}),
    },
    "staticfiles": {
        "BACKEND": "whitenoise.storage.CompressedManifestStaticFilesStorage"
        if STATIC_ROOT
        else "django.contrib.staticfiles.storage.StaticFilesStorage"
    },
}

# Accounts

AUTH_USER_MODEL = "shop.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_ADAPTER = "shop.operations.accounts.LimitedAccountAdapter"
# shop.operations.accounts limits these instead, across processes.
ACCOUNT_RATE_LIMITS = dict.fromkeys(
    "login login_failed signup reset_password reset_password_from_key change_password manage_email".split()
)
ACCOUNT_FORMS = {"signup": "shop.forms.accounts.RegistrationForm", "add_email": "shop.forms.accounts.NewEmailForm"}
ACCOUNT_CHANGE_EMAIL = True
ACCOUNT_REAUTHENTICATION_REQUIRED = True
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_EMAIL_SUBJECT_PREFIX = f"[{SHOP_NAME}] "
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "/"

# API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["api.access.BearerToken"],
    "DEFAULT_PERMISSION_CLASSES": ["api.access.Moderator"],
    "DEFAULT_THROTTLE_CLASSES": ["api.access.Throttle"],
    "DEFAULT_PARSER_CLASSES": ["api.parsing.BoundedJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "api.schema.Schema",
    "EXCEPTION_HANDLER": "api.errors.handle",
    "URL_FORMAT_OVERRIDE": None,
    "UNICODE_JSON": False,  # an error may quote half of a surrogate pair, which UTF-8 cannot hold
}
SPECTACULAR_SETTINGS = {
    "TITLE": f"{SHOP_NAME} API",
    "DESCRIPTION": "Browse, buy, review and moderate, or have another shop's reviews scored. "
    "The catalogue and published reviews are open. For the rest, ask the shop's owner for a token.",
    "VERSION": "1",
    "SORT_OPERATIONS": False,
}

# Email

vars().update(env.email_url("EMAIL_URL", "consolemail://"))
DEFAULT_FROM_EMAIL = env.str("FROM_EMAIL", "shop@localhost")
EMAIL_TIMEOUT = 5  # seconds; a customer is waiting

# Tasks

# shop.processes sets CANDOR_HAS_WORKER for the processes that it starts beside a worker.
CELERY_BROKER_URL = env.str("REDIS_URL", "") or ("spool://local" if env.bool("CANDOR_HAS_WORKER", False) else "")
CELERY_BROKER_TRANSPORT_OPTIONS = {
    "spool_folder": str(DATA_DIR / "queue"),
    # A request gives up on a broker that is down, and leaves its task to the sweep. Timeouts are in seconds.
    "max_retries": 0,
    "socket_connect_timeout": 0.5,
    "socket_timeout": 2,
}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None  # a worker waits for the broker however long it takes
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_TASK_ALWAYS_EAGER = not CELERY_BROKER_URL
CELERY_TASK_IGNORE_RESULT = True
CELERY_DB_REUSE_MAX = 10_000  # tasks; Celery would connect anew for each, which doubles the time of a verdict
CELERY_TASK_ROUTES = ["shop.project.queues.route"]
CELERY_WORKER_PREFETCH_MULTIPLIER = 1  # a busy worker leaves the next task to an idle one
CELERY_BEAT_SCHEDULE: dict[str, dict[str, Any]] = {
    "forget rate limits": {"task": "shop.operations.tasks.forget_ended_windows", "schedule": 3_600},
    "send mail": {"task": "shop.tasks.send_mail", "schedule": 30, "options": {"expires": 30}},
    "purge identifiers": {"task": "reviews.tasks.purge_identifiers", "schedule": 3_600},
    "keep house": {"task": "shop.tasks.keep_house", "schedule": 600},
    "settle cards": {"task": "shop.cards.tasks.settle", "schedule": 300},
    "sweep": {"task": "fraud.tasks.sweep", "schedule": 30, "options": {"expires": 30}},
    "find groups": {"task": "fraud.slow_tasks.groups.find_groups", "schedule": 300, "options": {"expires": 300}},
    "watch for rushes": {
        "task": "fraud.slow_tasks.groups.find_groups_in_a_rush",
        "schedule": 30,
        "options": {"expires": 30},
    },
    "remind moderators": {
        "task": "fraud.errands.remind_moderators",
        "schedule": 3_600,
        "options": {"expires": 3_600},
    },
    "sweep uploads": {"task": "transfer.slow_tasks.sweep", "schedule": 60, "options": {"expires": 60}},
    "check photos": {"task": "fraud.slow_tasks.sellers.check_photos", "schedule": 300, "options": {"expires": 300}},
    "refit": {"task": "fraud.slow_tasks.learning.refit", "schedule": 86_400},
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"console": {"class": "logging.StreamHandler"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
}
