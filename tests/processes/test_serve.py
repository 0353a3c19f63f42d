import json
import socket
from datetime import timedelta
from urllib.request import urlopen

import pytest
from django.utils import timezone

from surveillance.weeks import WeekSystem
from tests import made_up
from tests.processes.running import command, serving, wait_for


def test_beat_broker_and_worker_publish_a_new_days_estimate(new_site):
    home = new_site("sqlite").home
    yesterday = timezone.localdate() - timedelta(1)
    first = WeekSystem.ISO.start_of(yesterday) - timedelta(weeks=20)
    daily = made_up.illness((yesterday - first).days + 1)
    signals = made_up.signals_csv(daily, first).splitlines()
    (home / "rates.csv").write_text(made_up.rates_csv(daily[:-8], first=first))
    (home / "earlier.csv").write_text("\n".join(signals[:-1]))
    (home / "yesterday.csv").write_text(f"{signals[0]}\n{signals[-1]}")
    web = ("--region", "england", "--source", "web")
    for arguments in (
        ["import_reports", "rates.csv"],
        ["import_signals", "earlier.csv", *web],
        ["refresh"],
    ):
        command(home, *arguments, check=True)

    with serving(home, "serve", FLUDETECTOR_REFRESH_CRON="* * * * *") as (address, _):

        def latest():
            """Of the model that says nothing of a day without a signal."""
            with urlopen(f"{address}/api/v1/regions/england/estimates?model=paper") as response:
                return json.load(response)["estimates"][-1]

        assert latest()["date"] == str(yesterday - timedelta(1))
        command(home, "import_signals", "yesterday.csv", *web, check=True)
        wait_for(lambda: latest()["date"] == str(yesterday), 150)
        estimate = latest()
    assert estimate["kind"] == "published"
    assert estimate["lower95"] < estimate["estimate"] < estimate["upper95"]
    with pytest.raises(OSError, match="refused"):
        urlopen(address)


def test_refusals_have_a_cause_and_no_traceback(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        attempts = {
            "fludetector migrate": command(tmp_path, "export_rates"),
            "No such file": command(tmp_path, "import_reports", "missing.csv"),
            "Choose another": command(tmp_path, "serve", "--port", busy.getsockname()[1]),
        }
    for cause, done in attempts.items():
        assert (done.returncode, done.stdout) == (1, "")
        assert cause in done.stderr
        assert "Traceback" not in done.stderr
