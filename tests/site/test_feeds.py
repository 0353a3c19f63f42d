"""The real clients, over real sockets, against a local server that follows the services' contracts."""

from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest
from django.core.management import CommandError
from django.utils import timezone

from surveillance import tasks
from surveillance.models import Feed, Report
from surveillance.sources import http

HEADER = "signal,report_time,geo_type,geo_value,fill_method,reference_time,age_group,value"
ARCHIVE = [
    "wili,2024-01-19T00:00:00Z,nation,us,source,2024-01-06,all,3.2",
    "wili,2024-01-12T00:00:00Z,nation,us,source,2024-01-06,all,3.1",
    "wili,2024-01-12,hhs,4,source,2024-01-06,all,4",
    "wili,2024-01-12,census_division,9,source,2024-01-06,all,5",
    "ili,2024-01-12,state,ny,nyc_plus_ny_minus_nyc,2024-01-06,all,9",
    "ili,2024-01-12,state,ny_minus_nyc,source,2024-01-06,all,6",
    "ili,2024-01-12,state,pa,source,2024-01-06,all,",
    "ili,2024-01-12,state,vi,source,2024-01-06,all,0",
    "num_patients,2024-01-12,state,vi,source,2024-01-06,all,0",
    "ili,2024-01-12,state,vt,source,2024-01-06,all,0",
    "num_patients,2024-01-12,state,vt,source,2024-01-06,all,80",
]
ERVISS = "countryname,yearweek,indicator,age,value\nIreland,2024-W0{},ILIconsultationrate,total,41.5"


@pytest.fixture
def service(settings, monkeypatch):
    state = SimpleNamespace(requests=[], faults=[], archive=ARCHIVE, erviss=ERVISS.format(1))

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            query = dict(parse_qsl(urlsplit(self.path).query))
            state.requests.append({**query, "token": self.headers["token"]})
            status = state.faults.pop(0) if state.faults else 200
            rows = [
                row
                for row in state.archive
                if row.split(",")[:3:2] == [query.get("signal"), query.get("geo_type")]
            ]
            body = (
                "\n".join([HEADER, *rows]) if self.path.startswith("/v5/archive/?") else state.erviss
            ).encode()
            self.send_response(200 if status == "cut" else status)
            self.send_header("Retry-After", "0")
            self.send_header("Content-Length", str(len(body) + 50 * (status == "cut")))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    monkeypatch.setattr(http, "RETRY", http.RETRY.new(backoff_factor=0))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        settings.DELPHI_URL = f"http://127.0.0.1:{server.server_port}/v5/"
        settings.ERVISS_URL = f"http://127.0.0.1:{server.server_port}/rates.csv"
        yield state
        server.shutdown()


def test_delphi_brings_every_kind_of_region_with_its_revisions(run, service, settings):
    settings.DELPHI_TOKEN, service.faults = "key", [429, 503]
    run("fetch_reports", "delphi")
    assert {row["region"]: row["rate"] for row in run("export_rates")} == {
        "us": "3.2",
        "hhs-4": "4",
        "census-pacific": "5",
        "us-ny": "6",
        "us-vt": "0",
    }
    assert run("export_rates", "--region", "us", "--as-of", "2024-01-18")[0]["rate"] == "3.1"
    assert service.requests[0] == {
        "source": "fluview_ilinet",
        "geo_type": "nation",
        "signal": "wili",
        "token": "key",
    }
    run("fetch_reports", "delphi")
    assert service.requests[-1]["report_time_query"] == f">={timezone.now().date() - timedelta(28)}"
    assert Report.objects.count() == 4


def test_beat_fetches_only_what_is_switched_on_and_keeps_dropped_weeks(run, service):
    tasks.fetch_all.delay()
    assert service.requests == []
    Feed.objects.filter(name="erviss").update(enabled=True)
    for week in (1, 2):
        service.erviss = ERVISS.format(week)
        tasks.fetch_all.delay()
    assert [row["week_start"] for row in run("export_rates")] == ["2024-01-01", "2024-01-08"]


@pytest.mark.parametrize(
    ("faults", "problem"),
    [
        ([], "reply was empty"),
        ([422], "answered 422"),
        ([500] * 5, "answered 500"),
        (["cut"], "could not be fetched"),
    ],
)
def test_a_bad_reply_is_shown_as_a_problem(run, admin_client, service, faults, problem):
    Feed.objects.update(enabled=True)
    service.archive, service.faults = [], faults
    with pytest.raises(CommandError, match=problem):
        run("fetch_reports", "delphi")
    assert problem in admin_client.get("/admin/").text


def test_a_feed_that_brings_nothing_new_for_too_long_is_a_problem(run, admin_client, service):
    Feed.objects.update(enabled=True)
    run("fetch_reports", "erviss")
    assert "no new week" not in admin_client.get("/admin/").text
    Feed.objects.filter(name="erviss").update(news_at=timezone.now() - timedelta(22))
    run("fetch_reports", "erviss")
    assert "no new week" in admin_client.get("/admin/").text
