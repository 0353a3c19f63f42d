"""The ages of the data and the state of the work, for Prometheus."""

from collections.abc import Mapping
from datetime import date, datetime, time

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.views.decorators.cache import cache_page
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Gauge, generate_latest

from surveillance.models import Alert, Job, Pulse, Site
from surveillance.queries.status import freshness, scheduler_is_alive
from surveillance.queries.storage import free_bytes
from surveillance.views.health import CACHE_SECONDS, FAILING, source_states, while_healthy


class Gauges:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()

    def one(self, name: str, meaning: str, value: float) -> None:
        Gauge(f"fludetector_{name}", meaning, registry=self.registry).set(value)

    def each(self, name: str, meaning: str, label: str, values: Mapping[str, float]) -> None:
        gauge = Gauge(f"fludetector_{name}", meaning, [label], registry=self.registry)
        for key, value in values.items():
            gauge.labels(key).set(value)

    def ages(self, name: str, meaning: str, label: str, times: Mapping[str, date | None]) -> None:
        seconds = {key: _seconds_since(when) for key, when in times.items() if when}
        self.each(f"{name}_age_seconds", meaning, label, seconds)


def _seconds_since(when: date) -> int:
    """Since a moment, or since the end of a day."""
    if not isinstance(when, datetime):
        when = datetime.combine(when, time.max, timezone.get_current_timezone())
    return max(round((timezone.now() - when).total_seconds()), 0)


@require_safe
@while_healthy
@cache_page(CACHE_SECONDS)
def metrics(request: HttpRequest) -> HttpResponse:
    gauges = Gauges()
    regions = freshness()
    for name, field, meaning in (
        ("report", "report", "Since the end of the latest official week."),
        ("signal", "signal", "Since the end of the last day with a web signal."),
        ("estimate", "estimate", "Since the end of the day of the latest public estimate."),
        ("refresh", "refreshed_at", "Since the last refresh that succeeded."),
    ):
        gauges.ages(name, meaning, "region", {row.region.code: getattr(row, field) for row in regions})

    sources = list(source_states())
    last_days = {source.name: source.last_day for source in sources}
    gauges.ages("source", "Since the end of the last day with data.", "source", last_days)
    started = dict(Pulse.objects.values_list("name", "at"))
    gauges.ages("task", "Since a recurring task last started.", "task", started)
    failing = {source.name: source.state == FAILING for source in sources}
    gauges.each("source_failing", "1 if a live source has a fault.", "source", failing)

    is_alive = scheduler_is_alive()
    gauges.one("scheduler_alive", "1 if beat, the broker and a worker ran a task in the last hour.", is_alive)
    gauges.one("jobs", "Jobs that are waiting or running.", Job.objects.count())
    failed = Job.objects.exclude(error="").count()
    gauges.one("jobs_failing", "Jobs that failed, and will be tried again.", failed)
    unsent = Alert.objects.filter(sent_at=None).count()
    gauges.one("alerts_unsent", "Alerts that have not been e-mailed.", unsent)
    gauges.one("disk_free_bytes", "On the disk of this web server’s home, or of SQLite’s file.", free_bytes())
    gauges.one("simulated", "1 if this site holds simulated data.", Site.is_simulated())
    return HttpResponse(generate_latest(gauges.registry), content_type=CONTENT_TYPE_LATEST)
