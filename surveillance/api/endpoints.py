"""The read-only API."""

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from surveillance.exports import csv_text
from surveillance.models import Region, Site, Summary
from surveillance.models.overview import overview
from surveillance.models.results import ModelName
from surveillance.models.site import SIMULATED_LABEL

FIELDS = ["date", "estimate", "lower50", "upper50", "lower95", "upper95", "kind"]


def _json(data: dict[str, object]) -> JsonResponse:
    return JsonResponse({"note": SIMULATED_LABEL, **data} if Site.is_simulated() else data)


def _rows(request: HttpRequest, code: str) -> tuple[str, list[tuple[object, ...]]]:
    region = get_object_or_404(Region, code=code)
    model = request.GET.get("model", ModelName.DEFAULT)
    if model not in ModelName.values:
        raise BadRequest(f"model must be one of {', '.join(ModelName.values)}")
    estimates = region.estimates.public().filter(model=model).order_by("day")
    unit = (Summary.objects.filter(region=region).first() or region).unit
    return unit, list(estimates.values_list("day", "value", *FIELDS[2:]))


@require_safe
def regions(request: HttpRequest) -> JsonResponse:
    listed = [
        {"code": region.code, "name": region.name, "unit": (summary or region).unit or None}
        for region, summary, _ in overview()
    ]
    return _json({"regions": listed})


@require_safe
def estimates(request: HttpRequest, code: str) -> JsonResponse:
    unit, rows = _rows(request, code)
    return _json(
        {
            "region": code,
            "unit": unit or None,
            "estimates": [dict(zip(FIELDS, row, strict=True)) for row in rows],
        }
    )


@require_safe
def estimates_csv(request: HttpRequest, code: str) -> HttpResponse:
    unit, rows = _rows(request, code)
    name = f"{code}-estimates{'-simulated' if Site.is_simulated() else ''}.csv"
    return HttpResponse(
        csv_text([*FIELDS, "unit"], ([*row, unit] for row in rows)),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(as_attachment=True, filename=name)},
    )
