"""Whether the site can serve, and how old its data is. Causes of errors are for the admin alone."""

from collections.abc import Callable, Iterator
from datetime import date
from functools import cache
from typing import NamedTuple

from django.db import DatabaseError, InterfaceError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils import timezone
from django.views.decorators.cache import cache_page, never_cache
from django.views.decorators.http import require_safe

from surveillance.models import Collector, Feed, Site
from surveillance.queries.schema import is_migrated
from surveillance.queries.status import freshness, scheduler_is_alive, source_ends
from surveillance.queries.storage import storage_problem

CACHE_SECONDS = 10
FAILING = "Failing"


class SourceState(NamedTuple):
    name: str
    last_day: date | None
    state: str


@cache
def _check_migrated() -> None:
    """Asked until it first passes."""
    if not is_migrated():
        raise DatabaseError


@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        _check_migrated()
        Site.objects.exists()
    except (DatabaseError, InterfaceError):
        problem = "The database cannot be read, or is not migrated."
    else:
        problem = storage_problem()
    return HttpResponse(f"{problem or 'ok'}\n", status=503 if problem else 200, content_type="text/plain")


def server_error(request: HttpRequest) -> HttpResponse:
    """Nothing that writes can work on a full disk, not even signing in, and the page says so."""
    problem = storage_problem()
    page = render_to_string("500.html", {"storage_problem": problem})
    return HttpResponse(page, status=503 if problem else 500)


def while_healthy(view: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def guarded(request: HttpRequest) -> HttpResponse:
        health: HttpResponse = healthz(request)
        return view(request) if health.status_code == 200 else health

    return guarded


def source_states() -> Iterator[SourceState]:
    for feed in Feed.objects.filter(enabled=True):
        last_day = feed.news_at.date() if feed.news_at else None
        yield SourceState(str(feed), last_day, _live_state(feed.problem, last_day))
    for source, last_day in source_ends().items():
        yield SourceState(source.name, last_day, _state(getattr(source, "collector", None), last_day))


def _state(collector: Collector | None, last_day: date | None) -> str:
    if collector is None:
        return "Imported"
    return _live_state(collector.problem, last_day) if collector.enabled else "Off"


def _live_state(problem: str, last_day: date | None) -> str:
    if problem:
        return FAILING
    return "Live" if last_day else "Starting"


@require_safe
@while_healthy
@cache_page(CACHE_SECONDS)
def status(request: HttpRequest) -> HttpResponse:
    def age(day: date | None) -> int | None:
        return None if day is None else max((timezone.localdate() - day).days, 0)

    rows = freshness()
    context = {
        "scheduler": scheduler_is_alive(),
        "late": sum(bool(row.problems) for row in rows),
        "regions": [(row, [age(row.report), age(row.signal), age(row.estimate)]) for row in rows],
        "sources": [(name, age(day), state) for name, day, state in source_states()],
    }
    return render(request, "status.html", context)
