"""A PostgreSQL and a Redis of the tests' own, which they may kill."""

import os
import shutil
import socket
import subprocess
from contextlib import closing
from itertools import count
from pathlib import Path

import psycopg2
import pytest

from tests.processes.running import wait_for


def program(*names):
    debian = (folder / name for folder in sorted(Path("/usr/lib/postgresql").glob("*/bin")) for name in names)
    path = next(filter(None, map(shutil.which, (*names, *debian))), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {names[0]} on PATH")
    return path


def chromium():
    """The shell without a window, if there is one, as it takes far less time."""
    return program("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


class Postgres:
    def __init__(self, folder):
        self.folder, self.port, self.numbers = folder, free_port(), count()
        self.user = "nobody" if os.getuid() == 0 else None  # It refuses to run as root.
        if self.user:
            shutil.chown(folder, self.user)
        self._run("initdb", "--auth=trust", "--username=flu", "--encoding=UTF8", "--no-locale", "--no-sync")
        self.start()

    def _run(self, name, *arguments):
        command = [program(name), "-D", self.folder / "data", *arguments]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)

    def start(self):
        options = f"-p {self.port} -k {self.folder} -h 127.0.0.1"
        self._run("pg_ctl", "start", "--log", self.folder / "log", "-o", options)

    def crash(self):
        self._run("pg_ctl", "stop", "--mode=immediate")

    def new_database(self, like=None):
        name, server = f"site{next(self.numbers)}", f"postgres://flu@127.0.0.1:{self.port}"
        with closing(psycopg2.connect(f"{server}/postgres")) as connection:
            connection.autocommit = True
            template = like.rpartition("/")[2] if like else "template1"
            connection.cursor().execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return f"{server}/{name}"


class Redis:
    """It saves nothing, so a restart loses every message."""

    def __init__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.start()

    def start(self):
        command = [program("redis-server"), "--port", str(self.port), "--bind", "127.0.0.1", "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        wait_for(self._answers, 10)

    def _answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def crash(self):
        self.process.kill()
        self.process.wait()
