"""The `fludetector` command: Django's management commands under this site's settings."""

import atexit
import gc
import os
import sys
import textwrap
from importlib import metadata

from django.core.management import ManagementUtility, get_commands, load_command_class

# Of Django's own commands, those that running a site takes. The rest work too, but are not offered.
FROM_DJANGO = {
    "migrate": "Makes the database, or brings it up to this release.",
    "createsuperuser": "Makes an administrator's account.",
    "changepassword": "Sets an account's password.",
}
HELP_WIDTH = 100


class Program(ManagementUtility):
    def main_help_text(self, commands_only: bool = False) -> str:
        if commands_only or self.settings_exception:
            return super().main_help_text(commands_only)
        own = {
            name: load_command_class(app, name).help
            for name, app in get_commands().items()
            if app == "surveillance"
        }
        purposes = own | FROM_DJANGO
        margin = max(map(len, purposes)) + 4
        rows = [
            textwrap.fill(
                purpose, HELP_WIDTH, initial_indent=f"  {name}".ljust(margin), subsequent_indent=" " * margin
            )
            for name, purpose in sorted(purposes.items())
        ]
        return "\n".join(["Usage: fludetector COMMAND. Add --help to see a command's options.", "", *rows])


def main() -> None:
    if sys.argv[1:] in (["--version"], ["version"]):  # Django would give its own.
        print(metadata.version("fludetector"))
        return
    # Not setdefault: a shell set up for another Django project must not redirect this command.
    os.environ["DJANGO_SETTINGS_MODULE"] = "fludetector.settings"
    atexit.register(gc.freeze)  # Or Python would search all that is loaded for garbage, only to end.
    Program(["fludetector", *sys.argv[1:]]).execute()
