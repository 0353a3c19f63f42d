from argparse import ArgumentParser
from typing import Any

from django.core.management import call_command
from django.db import connections

from fludetector.celery import app
from fludetector.processes import listen, run_site
from surveillance.management.base import SiteCommand


class Command(SiteCommand):
    help = "Migrates, then runs the site, a Celery worker and beat, until it is interrupted."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument(
            "--host", default="127.0.0.1", help="the address to listen on (default: loopback)"
        )

    def handle(self, *, host: str, port: int, **_: Any) -> None:
        with listen(host, port) as listener:
            call_command("migrate", verbosity=0)
            connections.close_all()
            # The embedded broker makes its tables on first use, which three processes must not race to do.
            with app.connection_for_write() as broker:
                broker.ensure_connection(max_retries=2)
                for queue in app.amqp.queues.values():
                    queue(broker.default_channel).declare()
            name = f"[{host}]" if ":" in host else host  # IPv6.
            address = f"http://{name}:{listener.getsockname()[1]}/"
            run_site(listener, ready=lambda: self.say(f"Flu Detector is at {address} (Ctrl-C stops it)."))
