"""Runs the web server, a Celery worker and beat together, and stops them together."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from http.client import HTTPConnection

from surveillance.errors import Refusal

CELERY = ["celery", "--quiet", "--app", "fludetector.celery"]


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise Refusal(f"Cannot listen on port {port}: {error}. Choose another with --port.") from None


def run_site(listener: socket.socket, ready: Callable[[], None]) -> None:
    """Returns when it is interrupted. If one process ends, the rest are stopped."""
    cores = str(min(os.cpu_count() or 1, 4))
    web = [
        "--bind",
        f"fd://{listener.fileno()}",
        "--workers",
        cores,
        "--threads",
        "4",
        "--log-level",
        "warning",
    ]
    commands = {
        "web server": ["gunicorn", "fludetector.wsgi", "--preload", "--graceful-timeout", "3", *web],
        "worker": [*CELERY, "worker", "--concurrency", cores, "--without-mingle", "--without-gossip"],
        "beat": [*CELERY, "beat"],
    }
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    running: dict[str, subprocess.Popen[bytes]] = {}
    try:
        with suppress(KeyboardInterrupt):
            for name, command in commands.items():
                shared = [listener.fileno()] if name == "web server" else []
                running[name] = subprocess.Popen([sys.executable, "-P", "-m", *command], pass_fds=shared)
            answering = False
            while not (ended := [name for name, process in running.items() if process.poll() is not None]):
                if not answering and (answering := _answers(listener)):
                    ready()
                time.sleep(0.2)
            raise Refusal(f"The {ended[0]} stopped, so the site was shut down.")
    finally:
        stop(list(running.values()), patience=15)


def _answers(listener: socket.socket) -> bool:
    host, port, *_ = listener.getsockname()
    connection = HTTPConnection(host, port, timeout=2)
    try:
        connection.request("GET", "/healthz")
        connection.getresponse()
    except OSError:
        return False
    finally:
        connection.close()
    return True


def stop(processes: list[subprocess.Popen[bytes]], patience: float) -> None:
    for process in processes:
        process.terminate()
    deadline = time.monotonic() + patience
    for process in processes:
        try:
            process.wait(max(deadline - time.monotonic(), 0))
        except subprocess.TimeoutExpired:
            process.kill()
