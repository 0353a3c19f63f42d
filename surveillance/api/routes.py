"""The read-only API. Every table has two addresses, one for JSON and one for CSV."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, get_type_hints

import orjson
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from ninja import NinjaAPI, Path, Query, Schema
from ninja.errors import ValidationError
from pydantic import create_model

from surveillance.api import indicator_tables, outlook_tables, schemas, tables
from surveillance.exports import csv_response
from surveillance.models import Region, Series
from surveillance.models.site import SIMULATED_LABEL
from surveillance.nowcast.catalogue import DEFAULT
from surveillance.queries.public import hidden_series, hold_on, is_simulated

api = NinjaAPI(
    title="Flu Detector",
    version="1",
    description="Estimates of flu-like illness. Replies have an ETag, and any site may read them.",
    docs_url=None,
    urls_namespace="api",
)
CSV = {
    "responses": {
        200: {"description": "The same rows", "content": {"text/csv": {"schema": {"type": "string"}}}}
    }
}
ERRORS = {400: schemas.Errors, 404: schemas.Errors}
NOTE = (str, schemas.about(f"“{SIMULATED_LABEL}”, on a demonstration site only.", ""))
Code = Annotated[str, Path(description="As in the list of regions.", examples=["england", "us"])]


@dataclass(frozen=True)
class Table:
    rows: Callable[[Series, Any], tables.Rows]  # Its name, docstring and query make the route.
    row: type[Schema]
    of_all_regions: bool = False  # It also has an address for all regions at once.

    @property
    def name(self) -> str:
        return self.rows.__name__

    @property
    def query(self) -> Any:
        return get_type_hints(self.rows)["query"]

    @property
    def facts(self) -> dict[str, Any]:
        """The fields that hold for all rows of a region. A CSV repeats them in its last columns."""
        unit = {"unit": (schemas.Unit, ...)}
        return {**unit, "model": (schemas.Model, ...)} if issubclass(self.query, schemas.ModelQuery) else unit

    def facts_of(self, series: Series | None, query: Any) -> dict[str, str | None]:
        unit = query.unit(series) if series else ""
        values = {"unit": unit or None, "model": getattr(query, "model", None)}
        return {name: values[name] for name in self.facts}

    def file_name(self, code: str, query: Any) -> str:
        """A download of another model must not pass for the best estimate."""
        is_other = "model" in self.facts and query.model != DEFAULT.name
        return f"{code}-{self.name}-{query.model}" if is_other else f"{code}-{self.name}"


TABLES = (
    Table(tables.estimates, schemas.EstimateRow, of_all_regions=True),
    Table(outlook_tables.forecasts, outlook_tables.ForecastRow, of_all_regions=True),
    Table(outlook_tables.quantiles, outlook_tables.QuantileRow, of_all_regions=True),
    Table(outlook_tables.outlook, outlook_tables.OutlookRow, of_all_regions=True),
    Table(tables.rates, schemas.RateRow, of_all_regions=True),
    Table(outlook_tables.thresholds, outlook_tables.ThresholdRow, of_all_regions=True),
    Table(outlook_tables.levels, outlook_tables.LevelRow, of_all_regions=True),
    Table(outlook_tables.changes, outlook_tables.ChangeRow, of_all_regions=True),
    Table(indicator_tables.series, indicator_tables.SeriesRow),
    Table(indicator_tables.viruses, indicator_tables.VirusRow),
    Table(indicator_tables.proxy, indicator_tables.ProxyRow),
    Table(indicator_tables.ages, indicator_tables.AgeRow),
    Table(tables.trends, schemas.TrendRow),
    Table(tables.markers, schemas.MarkerRow),
    Table(tables.scores, schemas.ScoreRow),
)


@api.exception_handler(ValidationError)
def bad_parameter(request: HttpRequest, error: ValidationError) -> HttpResponse:
    # A field that may be left out fails once for each type that it could have had.
    messages: dict[str, str] = {}
    for fault in error.errors:
        field = next((str(step) for step in fault["loc"] if step != "query"), "query")
        messages.setdefault(field, fault["msg"].removeprefix("Value error, "))
    errors = [{"field": field, "message": message} for field, message in messages.items()]
    return JsonResponse({"errors": errors}, status=400)


@api.exception_handler(Http404)
def no_such_region(request: HttpRequest, error: Http404) -> HttpResponse:
    return JsonResponse({"errors": [{"field": "code", "message": "No region has this code."}]}, status=404)


def _refuse_unknown(request: HttpRequest, query: Schema) -> None:
    """Ignoring one would answer another question than was asked."""
    known = type(query).model_fields
    message = f"is not a parameter of this address, which takes {', '.join(known)}"
    if unknown := [name for name in request.GET if name not in known]:
        raise ValidationError([{"loc": ("query", name), "msg": message} for name in unknown])


def _json(name: str, fields: list[str], rows: tables.Rows, **more: object) -> HttpResponse:
    """Written directly, as validating twenty years of rows would take most of the time."""
    note = {"note": SIMULATED_LABEL} if is_simulated() else {}
    body = {**note, **more, name: [dict(zip(fields, values, strict=True)) for values in rows]}
    return HttpResponse(orjson.dumps(body), content_type="application/json")


def _envelope(title: str, name: str, row: Any, **more: Any) -> Any:
    fields: dict[str, Any] = {"note": NOTE, **more, name: (list[row], ...)}
    return create_model(title, __base__=Schema, **fields)


def _add_pair(path: str, name: str, reply: Any, views: tuple[Any, Any], description: str | None) -> None:
    summary = name.replace("_", " ").capitalize()
    as_json, as_csv = views
    api.get(
        path,
        response={200: reply, **ERRORS},
        operation_id=name,
        url_name=name,
        summary=summary,
        description=description,
    )(as_json)
    api.get(
        f"{path}.csv",
        response=ERRORS,
        openapi_extra=CSV,
        operation_id=f"{name}_csv",
        url_name=f"{name}-csv",
        summary=f"{summary} as CSV",
        description=description,
    )(as_csv)


def regions(request: HttpRequest, query: Query[schemas.SeriesQuery]) -> HttpResponse:
    _refuse_unknown(request, query)
    return _json("regions", list(schemas.RegionRow.model_fields), tables.regions(query))


def regions_csv(request: HttpRequest, query: Query[schemas.SeriesQuery]) -> HttpResponse:
    _refuse_unknown(request, query)
    return csv_response("regions", list(schemas.RegionRow.model_fields), tables.regions(query))


def _region(code: str) -> Region:
    if not code.isprintable():  # PostgreSQL refuses a NUL.
        raise Http404
    return get_object_or_404(Region, code=code)


def _add_region_routes(table: Table) -> None:
    parameters = table.query
    fields = list(table.row.model_fields)

    def read(request: HttpRequest, code: str, query: Any) -> tuple[tables.Rows, dict[str, str | None]]:
        _refuse_unknown(request, query)
        series = query.series(_region(code))
        if hold_on(series):
            return iter(()), table.facts_of(None, query)
        return table.rows(series, query), table.facts_of(series, query)

    def as_json(request: HttpRequest, code: Code, query: Query[parameters]) -> HttpResponse:  # type: ignore[valid-type]
        rows, facts = read(request, code, query)
        return _json(table.name, fields, rows, region=code, **facts)

    def as_csv(request: HttpRequest, code: Code, query: Query[parameters]) -> HttpResponse:  # type: ignore[valid-type]
        rows, facts = read(request, code, query)
        filled = ([*values, *facts.values()] for values in rows)
        return csv_response(table.file_name(code, query), [*fields, *facts], filled)

    reply = _envelope(table.name.capitalize(), table.name, table.row, region=(str, ...), **table.facts)
    _add_pair(f"/regions/{{code}}/{table.name}", table.name, reply, (as_json, as_csv), table.rows.__doc__)


def _add_routes_for_all_regions(table: Table) -> None:
    parameters = table.query
    title = f"All{table.name.capitalize()}"
    fields = ["region", *table.row.model_fields, *table.facts]

    def read(request: HttpRequest, query: Any) -> tables.Rows:
        _refuse_unknown(request, query)
        alike = Series.objects.filter(indicator=query.indicator, age=query.age_band)
        public = list(alike.exclude(pk__in=hidden_series()).select_related("region").order_by("region__code"))
        query.ask_together(public)
        for series in public:
            code = series.region.code
            facts = list(table.facts_of(series, query).values())
            yield from ([code, *values, *facts] for values in table.rows(series, query))

    def as_json(request: HttpRequest, query: Query[parameters]) -> HttpResponse:  # type: ignore[valid-type]
        return _json(table.name, fields, read(request, query))

    def as_csv(request: HttpRequest, query: Query[parameters]) -> HttpResponse:  # type: ignore[valid-type]
        return csv_response(table.file_name("all", query), fields, read(request, query))

    row = create_model(f"{title}Row", __base__=table.row, region=(str, ...), **table.facts)
    reply = _envelope(title, table.name, row)
    _add_pair(f"/{table.name}", f"all_{table.name}", reply, (as_json, as_csv), table.rows.__doc__)


_add_pair(
    "/regions",
    "regions",
    _envelope("Regions", "regions", schemas.RegionRow),
    (regions, regions_csv),
    "Every region that has data, with what the pages say of it today.",
)
for table in TABLES:
    _add_region_routes(table)
    if table.of_all_regions:
        _add_routes_for_all_regions(table)
