"""A throwaway site for a benchmark."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory

import django
from django.core.management import call_command


@contextmanager
def new_site() -> Iterator[None]:
    with TemporaryDirectory() as home:
        os.environ.pop("DATABASE_URL", None)
        os.environ.update(
            FLUDETECTOR_HOME=home,
            FLUDETECTOR_HOSTS="testserver",
            CELERY_BROKER_URL="memory://",
            DJANGO_SETTINGS_MODULE="fludetector.settings",
        )
        django.setup()
        call_command("migrate", verbosity=0)
        yield


@contextmanager
def timed(name: str) -> Iterator[None]:
    started = time.perf_counter()
    yield
    print(f"{name}: {time.perf_counter() - started:.2f} s")
