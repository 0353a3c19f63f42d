"""The installed command, as real processes in a home of their own."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

COMMAND = Path(sys.executable).with_name("fludetector")


def environment(home, **extra):
    of_the_tests = ("DATABASE_URL", "CELERY_BROKER_URL", "DJANGO_SETTINGS_MODULE")
    inherited = {name: value for name, value in os.environ.items() if name not in of_the_tests}
    return {**inherited, "FLUDETECTOR_HOME": str(home), **extra}


def command(home, *arguments, **options):
    return subprocess.run(
        [COMMAND, *map(str, arguments)],
        env=environment(home),
        cwd=home,
        capture_output=True,
        text=True,
        **options,
    )


def wait_for(condition, seconds, pause=0.3):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still waiting after {seconds} s"
        time.sleep(pause)
    return result


@contextmanager
def serving(home, name, **extra):
    """Runs `serve` or `demo`. Yields its address and what it has printed."""
    log = home / "log"
    with log.open("w") as output:
        process = subprocess.Popen(
            [COMMAND, name, "--port", "0"],
            env=environment(home, **extra),
            cwd=home,
            stdout=output,
            stderr=output,
        )

    def address():
        assert process.poll() is None, log.read_text()
        return re.search(r"is at (http://\S+)/", log.read_text())

    try:
        yield wait_for(address, 300)[1], log.read_text()
    finally:
        process.terminate()
        process.wait(60)
