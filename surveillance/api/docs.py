"""The API's manual, drawn from its OpenAPI schema."""

from datetime import timedelta
from functools import cache
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_safe

from surveillance.api.routes import TABLES, Table, api
from surveillance.indicators import DEFAULT_INDICATOR
from surveillance.models import PublishedEstimate, Series
from surveillance.queries.public import hidden_series
from surveillance.queries.situations import situation_of

# An example is of the first of this many regions that has rows to show.
CANDIDATES = 4


@cache
def openapi_schema() -> dict[str, Any]:
    return api.get_openapi_schema()


class Item(NamedTuple):
    """A parameter, or a field of a row."""

    name: str
    values: str
    meaning: str


def _items(schemas: dict[str, dict[str, Any]]) -> list[Item]:
    items = []
    for name, schema in schemas.items():
        values: list[str] = []
        for option in schema.get("anyOf", [schema]):
            values += option.get("enum") or [option.get("format") or option["type"]]
        items.append(Item(name, ", ".join(values), schema.get("description", "")))
    return items


@cache
def _described(name: str) -> dict[str, Any]:
    """What the schema says of one table."""
    schema = openapi_schema()
    paths = {route["get"]["operationId"]: path for path, route in schema["paths"].items()}
    route = schema["paths"][paths[name]]["get"]
    models = schema["components"]["schemas"]
    row_reference = models[name.capitalize()]["properties"][name]["items"]["$ref"]
    row = models[row_reference.rpartition("/")[2]]
    parameters = {item["name"]: item["schema"] for item in route["parameters"] if item["in"] == "query"}
    return {
        "name": name,
        "summary": route["summary"],
        "description": route["description"],
        "path": paths[name],
        "of_all": paths.get(f"all_{name}"),
        "lists": {"Parameter": _items(parameters), "Field": _items(row["properties"])},
    }


def _candidates() -> list[Series]:
    """Those with the most to show come first: signals, rates of their own, and then people."""
    public = Series.objects.filter(summary__lacks="").exclude(pk__in=hidden_series()).select_related("region")
    aided = set(public.exclude(summary__sources=[]).values_list("pk", flat=True))

    def merit(series: Series) -> tuple[bool, bool, bool, int]:
        is_usual = series.measure is DEFAULT_INDICATOR
        return is_usual, bool(series.unit), series.pk in aided, series.region.population

    return sorted(public, key=merit, reverse=True)[:CANDIDATES]


def _links(table: Table, candidates: list[Series], root: str) -> dict[str, str]:
    """To the first region that has rows, if there is one."""
    for series in candidates:
        takes_indicator = "indicator" in table.query.model_fields and series.measure is not DEFAULT_INDICATOR
        parameters = {"indicator": series.indicator} if takes_indicator else {}
        query = table.query(**parameters)
        if next(table.rows(query.series(series.region), query), None):
            address = f"{root}regions/{series.region.code}/{table.name}"
            ending = f"?{urlencode(parameters)}" if parameters else ""
            return {"json": f"{address}{ending}", "csv": f"{address}.csv{ending}"}
    return {}


def _examples(series: Series, root: str) -> dict[str, str]:
    """Code that works on this site, by its title."""
    region = f"{root}regions/{series.region.code}"
    chosen = f"indicator={series.indicator}"
    examples = {}
    if situation := situation_of(series):
        past_day = situation.now.day - timedelta(weeks=4)
        examples["The forecast as it was on a past day"] = (
            f"curl '{region}/forecasts?{chosen}&as_of={past_day}'"
        )
    if said := PublishedEstimate.objects.filter(series=series, withdrawn_at=None, retraction=None).last():
        examples["The estimates that had been published by the end of a day"] = (
            f"curl '{region}/estimates.csv?{chosen}&as_of={timezone.localdate(said.made_at)}'"
        )
    examples["In R"] = (
        f'estimates <- read.csv("{region}/estimates.csv?{chosen}")\n'
        'plot(as.Date(estimates$date), estimates$estimate, type = "l")'
    )
    examples["In pandas, for all regions"] = (
        "import pandas as pd\n"
        f'rates = pd.read_csv("{root}rates.csv?{chosen}", parse_dates=["week_end"])\n'
        'rates.pivot(index="week_end", columns="region", values="rate").tail()'
    )
    return examples


@require_safe
def docs(request: HttpRequest) -> HttpResponse:
    candidates = _candidates()
    root = reverse("api:api-root")
    routes = [_described("regions") | {"json": f"{root}regions", "csv": f"{root}regions.csv"}]
    routes += [_described(table.name) | _links(table, candidates, root) for table in TABLES]
    examples = _examples(candidates[0], request.build_absolute_uri(root)) if candidates else {}
    return render(request, "api.html", {"routes": routes, "examples": examples})
