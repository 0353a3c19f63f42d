"""Several regions side by side. Each unit has a chart of its own."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from django.db.models import F, OuterRef, Subquery
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from surveillance import figures
from surveillance.exports import csv_response
from surveillance.indicators import DEFAULT_INDICATOR, INDICATORS, Indicator
from surveillance.models import Region, Series
from surveillance.nowcast.catalogue import DEFAULT
from surveillance.nowcast.schedule import MAX_LIVE_AGE
from surveillance.queries.geography import name_order, site_geography
from surveillance.queries.overview import estimated_indicators
from surveillance.queries.public import holds, public_estimates
from surveillance.situation.facts import in_unit
from surveillance.views.charts.chart import Chart, Key, line, plot, rounded
from surveillance.views.charts.points import ends_week
from surveillance.views.choices import PERIODS, Choices
from surveillance.views.grouping import by_section, fold_of

# More lines than this cannot be told apart.
STYLES = [
    ("blue", "solid"),
    ("vermilion", "dash"),
    ("green", "dot"),
    ("purple", "solid"),
    ("orange", "dash"),
    ("ink", "dot"),
]
FEWEST_AT_FIRST = 2
MOST_AT_FIRST = 4
# Under a peak this many times its own, a line lies flat on the axis and shows no shape.
FLATTENING_RATIO = 10
LOGARITHMIC = {"type": "log", "dtick": 1, "exponentformat": "none", "title": {"text": "Logarithmic scale"}}


class Candidate(NamedTuple):
    """A series that has an estimate."""

    series: Series
    unit: str
    last_day: date

    @property
    def region(self) -> Region:
        return self.series.region

    @property
    def is_stale(self) -> bool:
        return (self.region.today() - self.last_day).days > MAX_LIVE_AGE


def _comparable(choices: Choices) -> list[Candidate]:
    days = public_estimates().filter(series=OuterRef("pk"), model=DEFAULT.name).order_by("-day").values("day")
    alike = Series.objects.modelled().filter(indicator=choices.indicator or DEFAULT_INDICATOR.code)
    found = alike.annotate(last_day=Subquery(days[:1]), results_unit=F("summary__unit"))
    return [
        Candidate(series, series.results_unit, series.last_day)
        for series in found.select_related("region").order_by("region__name")
        if series.last_day
    ]


def _chosen(request: HttpRequest, entries: list[Candidate]) -> list[Candidate]:
    if codes := set(request.GET.getlist("region")):
        return [entry for entry in entries if entry.region.code in codes]
    # At first, the most populous of the commonest kind, as regions of one kind do not overlap.
    kinds = Counter(entry.region.kind for entry in entries)
    ranked = sorted(entries, key=lambda entry: (-kinds[entry.region.kind], -entry.region.population))
    of_that_kind = max(kinds.values(), default=0)
    return ranked[: min(max(of_that_kind, FEWEST_AT_FIRST), MOST_AT_FIRST)]


def _by_unit(chosen: list[Candidate]) -> dict[str, list[Candidate]]:
    by_unit = defaultdict(list)
    for entry in chosen:
        by_unit[entry.unit].append(entry)
    return by_unit


def _charts(chosen: list[Candidate], choices: Choices) -> dict[str, Chart]:
    """All on one period, which counts back from the latest estimate of any."""
    if not chosen:
        return {}
    span = choices.span(max(entry.last_day for entry in chosen))
    charts = {unit: _chart(unit, group[: len(STYLES)], span) for unit, group in _by_unit(chosen).items()}
    days = [day for chart in charts.values() for day in chart.columns["Week to"]]
    if len(set(days)) > 1:
        for chart in charts.values():
            chart.figure["layout"]["xaxis"]["range"] = [min(days).isoformat(), max(days).isoformat()]
    return charts


def _left_out(
    request: HttpRequest, chosen: list[Candidate], charts: dict[str, Chart], measure: Indicator
) -> dict[str, list[str]]:
    """The names of the ticked regions that no chart shows, by the reason."""
    found = {entry.region.code for entry in chosen}
    others = {code for code in request.GET.getlist("region") if code.isprintable()} - found
    regions = Region.objects.filter(code__in=others)
    names = {region.code: region.name for region in regions}
    held = {region.code for region in regions if region.pk in holds()}
    reasons = {
        f"a chart shows {len(STYLES)} regions at most": [
            entry.region.name for group in _by_unit(chosen).values() for entry in group[len(STYLES) :]
        ],
        "the figures are being held back": sorted(names[code] for code in held),
        f"there is no estimate of {measure.name}": sorted(names.get(code, code) for code in others - held),
        "there is no estimate in this period": [
            name
            for chart in charts.values()
            for name, values in list(chart.columns.items())[1:]
            if all(value is None for value in values)
        ],
    }
    return {reason: listed for reason, listed in reasons.items() if listed}


def _labels(regions: list[Region]) -> list[str]:
    """There are two Georgias, and their codes tell them apart."""
    uses = Counter(region.name for region in regions)
    return [f"{region.name} ({region.code})" if uses[region.name] > 1 else region.name for region in regions]


def _chart(unit: str, entries: list[Candidate], span: tuple[date, date]) -> Chart:
    regions = {entry.series.pk: entry.region for entry in entries}
    estimates = public_estimates().filter(series__in=regions, model=DEFAULT.name, day__range=span)
    values = {
        (series, day): rounded(in_unit(value, unit))
        for series, day, value in estimates.values_list("series", "day", "value")
        if ends_week(day, regions[series])
    }
    days = sorted({day for _, day in values})
    labels = _labels(list(regions.values()))
    columns = {
        label: [values.get((series, day)) for day in days]
        for label, series in zip(labels, regions, strict=True)
    }
    keys = [Key(label, *style) for label, style in zip(labels, STYLES, strict=False)]
    lines = [line(key.label, days, columns[key.label], key.colour, key.mark) for key in keys]
    return Chart(
        name=unit,
        title="Weekly estimates",
        unit_label=entries[0].series.measure.units[unit],
        columns={"Week to": days, **columns},
        figure=plot(lines, yaxis=LOGARITHMIC if _are_far_apart(columns.values()) else {}),
        keys=keys,
    )


def _are_far_apart(columns: Iterable[list[float | None]]) -> bool:
    peaks = [max(filter(None, column)) for column in columns if any(column)]
    return bool(peaks) and max(peaks) > FLATTENING_RATIO * min(peaks)


def _groups(regions: list[Region]) -> dict[str, list[Region]]:
    """The form's boxes, by their heading."""
    groups: dict[str, list[Region]] = {}
    for place, members in by_section(sorted(regions, key=name_order), site_geography()).items():
        groups[str(place)] = []
        kinds = {region.kind for region in members}
        for region in members:
            groups.setdefault(fold_of(region, kinds) or str(place), []).append(region)
    return groups


@require_safe
def compare(request: HttpRequest) -> HttpResponse:
    choices = Choices(request)
    entries = _comparable(choices)
    chosen = _chosen(request, entries)
    charts = _charts(chosen, choices)
    measure = INDICATORS[choices.indicator or DEFAULT_INDICATOR.code]
    context = {
        "measure": measure,
        "current_indicator": measure.code,
        "indicators": estimated_indicators(),
        "groups": _groups([entry.region for entry in entries]),
        "chosen": [entry.region.code for entry in chosen],
        "stale": [
            f"{entry.region} ends on {figures.day(entry.last_day)}" for entry in chosen if entry.is_stale
        ],
        "charts": charts.values(),
        "choices": choices,
        "periods": PERIODS,
        "most": len(STYLES),
        "left_out": _left_out(request, chosen, charts, measure),
    }
    return render(request, "compare.html", context)


@require_safe
def compare_csv(request: HttpRequest, unit: str) -> HttpResponse:
    choices = Choices(request)
    charts = _charts(_chosen(request, _comparable(choices)), choices)
    if unit not in charts:
        raise Http404
    return csv_response(f"comparison-{unit}", *charts[unit].download())
