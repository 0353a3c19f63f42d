"""A site on either database, driven by real processes."""

import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from tempfile import mkdtemp
from urllib.request import urlopen

import psycopg2

from tests.processes.running import COMMAND, environment, wait_for
from tests.processes.servers import free_port

CELERY = [sys.executable, "-m", "celery", "--quiet", "--app", "fludetector.celery"]


def answering(port):
    def answers():
        with suppress(OSError):
            return urlopen(f"http://127.0.0.1:{port}/healthz").read()

    wait_for(answers, 60)
    return f"http://127.0.0.1:{port}"


class Site:
    def __init__(self, home, database_url=""):
        self.home, self.url, self.processes = home, database_url, []
        self.env = environment(home, DATABASE_URL=database_url, FLUDETECTOR_LEASE_SECONDS="3")

    def run(self, *arguments, **options):
        options = {"env": self.env, "capture_output": True, "text": True, **options}
        done = subprocess.run([COMMAND, *map(str, arguments)], cwd=self.home, **options)
        assert done.returncode == 0 or options.get("check") is False, done.stderr
        return done

    def start(self, *arguments):
        return self.spawn([COMMAND, *map(str, arguments)])

    def celery(self, *arguments):
        """With PostgreSQL it has a folder of its own, as it would on another machine."""
        home = mkdtemp(dir=self.home) if self.url else str(self.home)
        return self.spawn([*CELERY, *arguments], FLUDETECTOR_HOME=home)

    def serve(self):
        port = free_port()
        self.start("serve", "--port", port)
        return answering(port)

    def web(self):
        port = free_port()
        arguments = "--config", "python:fludetector.gunicorn", "--bind", f"127.0.0.1:{port}"
        self.spawn([sys.executable, "-m", "gunicorn", *arguments], WEB_CONCURRENCY="1")
        return answering(port)

    def spawn(self, command, **env):
        with (self.home / "log").open("a") as log:
            options = {"stdout": log, "stderr": log, "start_new_session": True}
            self.processes.append(subprocess.Popen(command, env=self.env | env, cwd=self.home, **options))
        return self.processes[-1]

    def kill(self, *processes):
        """With all of their children."""
        for process in processes or self.processes:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def rows(self, query):
        file = self.home / "fludetector.sqlite3"
        with closing(
            psycopg2.connect(self.url) if self.url else sqlite3.connect(file, timeout=30)
        ) as connection:
            cursor = connection.cursor()
            cursor.execute(query.replace("$", "surveillance_"))
            return cursor.fetchall()

    def value(self, query):
        return self.rows(query)[0][0]

    def counts(self):
        return [self.run(name, "--region", "uk").stdout for name in ("export_counts", "export_trends")]
