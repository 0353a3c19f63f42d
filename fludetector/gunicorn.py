"""The web server's settings: `gunicorn --config python:fludetector.gunicorn`."""

import os

wsgi_app = "fludetector.wsgi"
workers = int(os.environ.get("WEB_CONCURRENCY") or min(os.cpu_count() or 1, 4))
threads = 4
preload_app = True
graceful_timeout = 3
control_socket_disable = True
logconfig_dict = {
    "formatters": {"json": {"()": "fludetector.logs.JsonLines"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    # Visitors' addresses are not logged.
    "loggers": {
        name: {"level": "WARNING", "propagate": True} for name in ("gunicorn.error", "gunicorn.access")
    },
}
