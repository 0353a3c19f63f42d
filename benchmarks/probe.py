"""Runs inside a site's own process, and prints as JSON the CPU seconds of each page and task.

A page is timed at its first request, through all the middleware and with compression.
"""

import json
import time
from collections.abc import Callable, Iterator
from functools import partial

from django.contrib import admin
from django.contrib.auth.models import User
from django.test import Client, RequestFactory
from django.urls import reverse

import fludetector.wsgi  # noqa: F401  It loads what a web server has loaded before its first request.
from surveillance import tasks
from surveillance.models.site import announce_change

# One with many parts, and one with posts, a count table and age bands.
REGIONS = ("us", "england")
OF_A_REGION = ("", "?period=all", "embed/", "estimates.csv?period=all", "preview.png", "feed.atom")
OTHERS = (
    "/",
    "/compare/",
    "/compare/?period=all",
    "/briefing/",
    "/briefing/?region=us",
    "/briefing.csv",
    "/find/?q=Leeds",
    "/method/",
    "/feed.atom",
    "/api/v1/docs",
    "/status/",
    "/metrics",
    "/healthz",
)
ADMIN_PAGES = ("index", "upload-table", "type-rates", "hub-files")
TASKS = ("tend", "watch", "tidy", "catch_up", "refresh_all")
REPEATS = 200


def cpu_of(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def public_pages(regions: tuple[str, ...]) -> list[str]:
    return [*OTHERS, *(f"/regions/{code}/{page}" for code in regions for page in OF_A_REGION)]


def api_routes(client: Client, regions: tuple[str, ...]) -> list[str]:
    routes = client.get("/api/v1/openapi.json").json()["paths"]
    return sorted({route.format(code=code) for route in routes for code in regions})


def admin_pages(user: User) -> Iterator[str]:
    """Each list, each form for a new row, and the page of each list's first row."""
    yield from (reverse(f"admin:{name}") for name in ADMIN_PAGES)
    yield reverse("admin:hub-files") + "?hub=flusight"
    request = RequestFactory().get("/admin/")
    request.user = user
    for model, model_admin in admin.site._registry.items():
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        yield reverse(f"{name}_changelist")
        yield reverse(f"{name}_add")
        if row := model_admin.get_queryset(request).first():
            yield reverse(f"{name}_change", args=[row.pk])


def time_pages(client: Client, paths: list[str]) -> dict[str, float]:
    def fetch(path: str) -> None:
        # Some tables cannot be added to.
        status = client.get(path, follow=True).status_code
        assert status == 200 or (status == 403 and path.startswith("/admin/")), (path, status)

    return {path: cpu_of(partial(fetch, path)) for path in paths}


def time_home_after_a_change(client: Client) -> float:
    announce_change()
    return time_pages(client, ["/"])["/"]


def main(regions: tuple[str, ...] = REGIONS) -> None:
    headers = {"Host": "localhost", "Accept-Encoding": "gzip"}
    visitor = Client(headers=headers)
    analyst = Client(headers=headers)
    user, _ = User.objects.get_or_create(username="probe", is_staff=True, is_superuser=True)
    analyst.force_login(user)
    seconds = {
        "page": time_pages(visitor, public_pages(regions)),
        "changed": time_home_after_a_change(visitor),
        "cached": cpu_of(lambda: [visitor.get("/") for _ in range(REPEATS)]) / REPEATS,
        "api": time_pages(visitor, api_routes(Client(headers={"Host": "localhost"}), regions)),
        "admin": time_pages(analyst, list(admin_pages(user))),
        "task": {name: cpu_of(getattr(tasks, name)) for name in TASKS},
    }
    tasks.Job.objects.all().delete()
    print(json.dumps(seconds))
