"""The `fludetector` command: Django's management commands under this site's settings."""

import atexit
import gc
import os
import sys

from django.core.management import execute_from_command_line


def main() -> None:
    # Not setdefault: a shell set up for another Django project must not redirect this command.
    os.environ["DJANGO_SETTINGS_MODULE"] = "fludetector.settings"
    atexit.register(gc.freeze)  # Or Python would search all that is loaded for garbage, only to end.
    execute_from_command_line(["fludetector", *sys.argv[1:]])
