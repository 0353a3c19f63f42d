"""A region's page, and the same results as a download or for embedding."""

from datetime import date
from typing import Any, NamedTuple
from urllib.parse import urlencode

from csp.decorators import csp_replace
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.html import escape
from django.utils.text import get_text_list
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe

from surveillance.drawing.scales import season_name
from surveillance.exports import csv_response
from surveillance.models import Location, PublishedEstimate, Region, Retraction, Scorecard, Series, Threshold
from surveillance.nowcast.catalogue import HISTORY, MODELS
from surveillance.queries.explanation import explain
from surveillance.queries.public import hidden_series, retractions_of
from surveillance.queries.rank import season_rank
from surveillance.queries.record import last_versions
from surveillance.queries.reported import part_left_out, per_100k
from surveillance.situation.facts import in_unit
from surveillance.situation.words import holiday
from surveillance.views.questions import Questions
from surveillance.views.region_results import RegionResults

EMBED_CODE = '<iframe src="{address}" title="{title}" width="100%" height="680"></iframe>'

Context = dict[str, Any]


class Correction(NamedTuple):
    retraction: Retraction
    originals: list[PublishedEstimate]  # What had been published for its days.


@require_safe
def page(request: HttpRequest, code: str) -> HttpResponse:
    results = RegionResults(request, code)
    situation = results.situation
    summary = results.summary
    context = {
        **_headline_and_chart(results),
        **_last_rate(results),
        **_levels(results),
        **_accuracy(results),
        "summary": summary,
        "hold": results.hold,
        "unit": results.unit,
        "has_models": summary and not summary.lacks,
        "has_posts": summary and any(source.get("terms") is None for source in summary.sources),
        "has_fresh_signal": _has_fresh_signal(results),
        "part_left_out": part_left_out(results.series),
        "holiday": holiday([situation]) if situation else "",
        "charts": {name: results.chart(name) for name in ("seasons", "worry", "who")},
        "explanation": explain(results.series, situation) if situation and results.is_best else None,
        "drivers": summary.drivers if summary and situation and results.is_best else [],
        "fits": results.fits,
        "periods": results.periods,
        "questions": Questions(results.region, results.measured.values()),
        "corrections": _corrections(results),
        **_sharing(request, results),
    }
    return render(request, "region.html", {**context, "sections": _sections(context)})


@require_safe
@xframe_options_exempt
@csp_replace({"frame-ancestors": ["*"]})  # type: ignore[arg-type]
def embed(request: HttpRequest, code: str) -> HttpResponse:
    results = RegionResults(request, code)
    context = {**_headline_and_chart(results), "has_corrections": bool(retractions_of(results.series))}
    return render(request, "embed.html", context)


@require_safe
def chart_csv(request: HttpRequest, code: str, name: str) -> HttpResponse:
    results = RegionResults(request, code)
    chart = results.chart(name) or Questions(results.region, results.measured.values()).charts.get(name)
    if chart is None:
        raise Http404
    file = f"{code}-{name}-{results.model.name}" if chart.model else f"{code}-{name}"
    return csv_response(file, *chart.download())


def _headline_and_chart(results: RegionResults) -> Context:
    return {
        "region": results.region,
        "series": results.series,
        "measure": results.series.measure,
        "choices": results.choices,
        "model": results.model,
        "is_best": results.is_best,
        "situation": results.situation,
        "description": results.description,
        "unit_label": results.unit_label,
        "chart": results.chart("estimates"),
    }


def _sharing(request: HttpRequest, results: RegionResults) -> Context:
    code = results.region.code
    chosen = urlencode({"model": results.model.name, "indicator": results.series.indicator})
    embedded = request.build_absolute_uri(reverse("embed", args=[code], query=request.GET))
    title = f"{results.series.measure.title}: {results.region.name}"
    return {
        "chosen": chosen,
        "picture": request.build_absolute_uri(f"{reverse('preview', args=[code])}?{chosen}"),
        # Plain text, which the page escapes once more to show it.
        "embed_code": EMBED_CODE.format(address=escape(embedded), title=escape(title)),
    }


def _has_fresh_signal(results: RegionResults) -> bool:
    """A source has data from after the last report."""
    if results.summary is None or results.last_report is None:
        return False
    return any(
        date.fromisoformat(source["last_day"]) > results.last_report for source in results.summary.sources
    )


def _last_rate(results: RegionResults) -> Context:
    """For a page that has no estimate to lead with."""
    if results.situation or results.last_report is None:
        return {}
    rate = in_unit(float(results.rates.values[-1]), results.unit)
    return {
        "last_report": results.last_report,
        "last_rate": rate,
        "last_per_100k": per_100k(results.region, results.unit, rate),
        "scheme": results.reference.scheme,
    }


def _levels(results: RegionResults) -> Context:
    """A series that has no grades of epidemic is ranked among its earlier seasons instead."""
    if results.situation is None:
        return {}
    region = results.region
    season = region.seasons.of(results.situation.now.day)
    thresholds: Threshold | None = next((row for row in results.thresholds if row.season == season), None)
    is_graded = thresholds and thresholds.medium is not None
    return {
        "thresholds": thresholds,
        "rank": None if is_graded else season_rank(results.rates, region.seasons, region.excluded_years),
        "excluded": "" if is_graded and thresholds and thresholds.official else _excluded(results, season),
    }


def _excluded(results: RegionResults, season: int) -> str:
    """The earlier seasons that the charts show, but that levels and ranks leave out."""
    if not len(results.rates):
        return ""
    seasons = results.region.seasons
    first = seasons.of(date.fromordinal(results.rates.ends[0]))
    years = sorted(year for year in results.region.excluded_years if first <= year < season)
    return get_text_list([season_name(seasons, year) for year in years], "and")


def _accuracy(results: RegionResults) -> Context:
    cards = results.cards
    own = cards.get((results.model.name, Scorecard.Of.ALL))
    has_signals = results.model.uses_signals and results.summary and results.summary.sources
    against_history = has_signals and (HISTORY.name, Scorecard.Of.ALL) in cards
    rivals = {"history": "Past official rates alone"} if against_history else {}
    rivals["last_report"] = "Repeating the last report"
    # Of all weeks and, where there were any, of epidemic weeks.
    columns = list(filter(None, (own.scores, own.scores.get("epidemic")))) if own else []
    return {
        "score": own.scores if own else None,
        "score_columns": columns,
        "rivals": {name: [column.get(rival) for column in columns] for rival, name in rivals.items()},
        "against_history": against_history,
        "cards": [cards[name, of] for name in MODELS for of in Scorecard.Of.values if (name, of) in cards],
        "overlapping": [] if own else _overlapping(results.series),
    }


def _corrections(results: RegionResults) -> list[Correction]:
    retractions = retractions_of(results.series)
    if not retractions:
        return []
    said = PublishedEstimate.objects.filter(series=results.series.pk, model=results.model.name)
    originals = list(last_versions(said.exclude(retraction=None)))
    return [
        Correction(retraction, [entry for entry in originals if entry.retraction_id == retraction.pk])
        for retraction in retractions
    ]


def _overlapping(series: Series) -> list[Region]:
    """Regions that share places with it, and whose estimates are measured against official rates."""
    region = series.region
    sharing = Region.objects.filter(pk__in=Location.objects.regions_of(Location.objects.pooled_by([region])))
    measured = Series.objects.filter(indicator=series.indicator, summary__lacks="", summary__borrowed=False)
    public = measured.exclude(pk__in=hidden_series()).values("region")
    return list(sharing.filter(pk__in=public).exclude(pk=region.pk).order_by("population"))


def _sections(context: Context) -> dict[str, str]:
    """The page's menu: the title of each section that it has, by its anchor."""
    situation = context["situation"]
    summary = context["summary"]
    sections = [
        ("chart", "Chart", context["chart"]),
        ("why", "Why it changed", context["explanation"]),
        ("forecasts", "Forecast", situation and situation.ahead),
        ("outlook", "Outlook", situation and situation.outlook),
        ("levels", "Levels", situation and not summary.borrowed),
        *((anchor, title, True) for anchor, title in context["questions"].sections),
        ("seasons", "Seasons", context["charts"]["seasons"]),
        ("accuracy", "Accuracy", situation and context["score"]),
        ("talk", "Posts", summary and summary.class_curves),
        ("locations", "Sources", summary and summary.sources and context["model"].uses_signals),
        ("share", "Data", situation),
    ]
    return {anchor: title for anchor, title, content in sections if content}
