"""Throwaway sites to time things on."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.processes.servers import Postgres
from tests.processes.sites import Site


@contextmanager
def empty_site(database: str = "sqlite") -> Iterator[Site]:
    with ExitStack() as stack:
        home = Path(stack.enter_context(TemporaryDirectory()))
        if database == "postgresql":
            server = Postgres(Path(stack.enter_context(TemporaryDirectory())))
            stack.callback(server.crash)
            site = Site(home, server.new_database())
            site.run("migrate")
        else:
            shutil.copytree(_migrated_home().name, home, dirs_exist_ok=True)
            site = Site(home)
        del site.env["FLUDETECTOR_LEASE_SECONDS"]  # The tests shorten it.
        stack.callback(site.kill)
        yield site


@cache
def _migrated_home() -> TemporaryDirectory[str]:
    """To be copied, which is quicker than migrating. It is deleted when Python ends."""
    home = TemporaryDirectory()
    Site(Path(home.name)).run("migrate")
    return home


def write(site: Site, name: str, text: str) -> str:
    """Gives the name back, for a command to read."""
    (site.home / name).write_text(text)
    return name
